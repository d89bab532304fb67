// The one NFA: a position automaton over symbols, and what can be done with one. Ends, starts,
// tokens and graph paths are all uses of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vyre/regex/limits.hpp>

#include "automata/condition.hpp"
#include "automata/intervals.hpp"

namespace vyre::automata {

struct position {
  symbol_set symbols;
  bool starts = false;        ///< May be entered on any symbol of the text, with no predecessor.
  bool accepts = false;       ///< A match is reported whenever it is active.
  bool looks_behind = false;  ///< Its symbol is the one before the match. Such a position starts.
};

/// What a run passes between two positions, without reading.
struct edge_label {
  condition when = always;  ///< The assertions.
  std::uint32_t marks = 0;  ///< The ends of groups, as a list in `nfa::marks`.
};

struct mark_link {
  std::uint32_t slot;  ///< Twice the group's number where it opens, and one more where it closes.
  std::uint32_t next;  ///< 0 ends the list.
};

/// No position is active at first. Reading a symbol activates each position that has the symbol and
/// either starts or follows an active one.
///
/// Positions stand in pattern order: an edge leads to a higher position unless it closes a loop.
///
/// A *framed* NFA reads one symbol on either side of every match, so that it looks the same from
/// both directions. Its starts are *contexts* and its accepts *finals*.
struct nfa {
  std::vector<position> positions;
  /// Row offsets into `follow_ranges`, one more than there are positions.
  std::vector<std::uint32_t> follow_offsets{0};
  /// Ranges keep a run of n optional positions at n entries, though it has n * n / 2 edges.
  interval_list follow_ranges;
  /// One for each range, or none once `resolve_assertions` has turned assertions into positions.
  std::vector<edge_label> labels;
  std::vector<mark_link> marks;
  /// Whether every match ends before the symbol that activates its accepting position, not after.
  /// It is one flag for all positions, so that each end is found on exactly one symbol.
  bool looks_ahead = false;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(positions.size()); }

  /// The successors of `from`. Without labels they ascend, and neither overlap nor touch. From an
  /// expression that keeps priorities, they are in Perl's order of preference.
  [[nodiscard]] std::span<const interval> follow(std::uint32_t from) const {
    return {follow_ranges.data() + follow_offsets[from],
            follow_offsets[from + 1] - follow_offsets[from]};
  }

  /// Only without labels.
  [[nodiscard]] bool leads(std::uint32_t from, std::uint32_t to) const {
    return overlaps({to, to}, follow(from));
  }

  /// `range` is in the NFA, and not a copy.
  [[nodiscard]] const edge_label& label_of(const interval& range) const {
    return labels[static_cast<std::size_t>(&range - follow_ranges.data())];
  }

  template <class Visit>
  void for_each_successor(std::uint32_t from, Visit visit) const {
    for (const interval range : follow(from)) {
      for (std::uint32_t to = range.first; to <= range.last; ++to) visit(to);
    }
  }

  [[nodiscard]] std::uint64_t edge_count() const;

  /// Gives `successors` to the first position that has no row yet, and empties the list for reuse.
  void add_row(interval_list& successors,
               std::size_t most_ranges = regex::limits::rule_follow_ranges);
};

[[noreturn]] void refuse_follow_ranges(std::size_t most_ranges);

// The rest is for NFAs without labels. The time depends on the ranges, not on the edges that they
// stand for.

/// Adds `branch` to `whole`. If both have positions they must agree on `looks_ahead`.
void add_alternative(nfa& whole, nfa branch);

/// Without the positions that no start reaches, and those that reach no accept.
[[nodiscard]] nfa trimmed(nfa source);

/// The same matches, read from right to left. Position p becomes `size() - 1 - p`, so that edges
/// still lead upwards.
[[nodiscard]] nfa reversed(const nfa& source,
                           std::size_t most_ranges = regex::limits::rule_follow_ranges);

enum class empty_matches : std::uint8_t { keep, drop };

/// With a first context and a last final that take any symbol, for the matches that have none.
[[nodiscard]] nfa framed(const nfa& source, empty_matches empties, std::size_t most_ranges);

/// The length in bytes that all the matches of a framed NFA have, if there is one.
[[nodiscard]] std::optional<std::uint32_t> fixed_length(const nfa& source);

}  // namespace vyre::automata
