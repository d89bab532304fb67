// A rule cut at its gaps. Each *section* runs from a source, which is the start or a gap, to an end
// or another gap.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vyre/scan/detail/tables/sweep_tables.hpp>

#include "automata/nfa.hpp"

namespace vyre::scan::detail {

struct gap {
  std::uint32_t position;
  std::vector<std::uint8_t> refused;
};

/// When a sweep of one rule may sleep. `refusal_row` is left to the tables.
struct wake_plan {
  std::vector<wake_source> sources;  ///< None, or the start and some gaps.
  std::uint32_t needed_sources = 0;
  std::uint32_t lead = 0;

  [[nodiscard]] bool start_sleeps() const {
    return !sources.empty() && sources[0].literal_row != absent;
  }
};

[[nodiscard]] std::vector<gap> gaps_of(const automata::nfa& rule);

/// By position: whether it comes before a gap that takes all that is printable.
[[nodiscard]] std::vector<bool> leads_to_gap_over_text(const automata::nfa& rule);

inline constexpr std::size_t least_wide_bytes = 224;

[[nodiscard]] std::size_t bytes_taken_by(const automata::nfa& rule, automata::interval positions);

/// A loop that few bytes leave. An assertion beside it splits it into a position for each kind of
/// byte, and it is then no gap that a sweep can sleep in.
struct wide_loop {
  automata::interval parts;  ///< Each leads to each.
  bool is_endless;           ///< Whether it stays open to the end of the text.
};

[[nodiscard]] std::vector<wide_loop> wide_loops_of(const automata::nfa& rule);

/// Disjoint ranges of positions, in ascending order, such that every loop lies within one.
[[nodiscard]] automata::interval_list cycles_of(const automata::nfa& rule);

[[nodiscard]] bool has_endless_gap(const std::vector<wide_loop>& loops);

/// Fills in `needed_sources`, and each source's `moot_sources`.
void relate_sources(const automata::nfa& rule, wake_plan& plan);

/// `source` is the position of one of `gaps`, or `absent`. Nothing if it leads straight into
/// another.
[[nodiscard]] std::optional<automata::nfa> section_from(const automata::nfa& rule,
                                                        const std::vector<gap>& gaps,
                                                        std::uint32_t source);

}  // namespace vyre::scan::detail
