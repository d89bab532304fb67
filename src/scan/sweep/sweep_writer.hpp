// Lays out the automata that sweeps run.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scan/engines/gaps.hpp"
#include "scan/engines/rule_profile.hpp"
#include "scan/engines/sparse_writer.hpp"

namespace vyre::scan::detail {

class sweep_writer {
 public:
  sparse_writer nfas;

  /// `literal_rows` of the wake map are the filter's.
  sweep_writer(std::size_t ranks, std::uint32_t literal_rows)
      : filtered_by_rank_(ranks, absent), wake_rows_{literal_rows} {}

  /// `positions` has those of `rules`, one after another.
  const sweep_automaton& add(const sparse_nfa& positions, const profile_list& rules,
                             const wake_plan& wakes);

  /// These come first. `lead` is the most symbols up to the rule's cut.
  const sweep_automaton& add_filtered(const sparse_nfa& positions, const rule_profile& rule,
                                      const wake_plan& wakes, std::uint32_t lead);

  [[nodiscard]] bool empty() const { return automata_.empty(); }
  /// In a stream's state.
  [[nodiscard]] std::uint64_t state_bytes() const { return 4 * std::uint64_t{stream_words_}; }

  [[nodiscard]] sweep_tables upload(uploader device) const;

 private:
  void add_columns(const sparse_nfa& positions, sweep_automaton& automaton);
  void add_sources(const wake_plan& wakes, sweep_automaton& automaton);

  std::vector<sweep_automaton> automata_;
  std::vector<std::uint8_t> byte_columns_;
  std::vector<std::uint32_t> start_offsets_{0};
  std::vector<word_bits> starts_;
  std::vector<report> reports_;
  std::vector<wake_source> sources_;
  std::vector<std::uint32_t> filtered_by_rank_;
  std::map<std::uint32_t, std::uint32_t> refusal_rows_;  // By the refused bytes.
  std::uint32_t filtered_ = 0;
  std::uint32_t wake_rows_;
  std::uint32_t stream_words_ = 0;
};

}  // namespace vyre::scan::detail
