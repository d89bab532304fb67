// Lays framed NFAs out for anchored searches: as a DFA where that stays small, and otherwise for
// the sparse machine.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/anchored_tables.hpp>

#include "automata/dfa.hpp"
#include "scan/engines/sparse_writer.hpp"

namespace vyre::scan::detail::anchored {

using namespace automata;

struct dfa_choices {
  dfa_budget budget;               ///< Besides an allowance for each position.
  std::uint64_t minimised_states;  ///< A larger DFA stays as it is.
  bool restarts;                   ///< Whether a new search begins wherever one dies.
};

class table_writer {
 public:
  explicit table_writer(engine choice)
      : tries_dfa_{choice == engine::automatic || choice == engine::table ||
                   choice == engine::lazy_dfa} {}

  /// One automaton for all of `members`, whose outputs are ranks.
  matcher_image add(std::span<const nfa_union::member> members, const dfa_choices& choices);

  [[nodiscard]] anchored_tables upload(uploader device) const;

 private:
  void require_room(std::size_t more_words) const;
  /// Appends `count` words, and returns their offset.
  std::uint32_t claim(std::size_t count, std::uint32_t value = 0);
  std::uint32_t append(std::span<const std::uint32_t> values);
  bool write_dfa(const dfa& table, bool restarts);
  void write_nfa(const sparse_nfa& source, const byte_classes& classes,
                 std::span<const std::uint32_t> ranks);
  std::vector<std::uint32_t> write_columns(std::span<const symbol_set> entered_on,
                                           std::uint32_t scale);

  bool tries_dfa_;
  std::vector<std::uint32_t> words_;
  sparse_writer nfas_;
  std::uint32_t set_words_ = 0;
  matcher_image image_{};  // The one being written.
};

}  // namespace vyre::scan::detail::anchored
