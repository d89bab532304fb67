// A DFA for one side of a rule's cut. A long gap such as `.{1,200}` would multiply its states, so
// it is a loop here, with a counter that the verifier keeps: entering the gap sets the counter,
// and when that runs out, a column of its own takes the loop out of the state.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include <vyre/scan/detail/tables/filter_tables.hpp>

#include "automata/sparse_nfa.hpp"
#include "automata/subset_construction.hpp"

namespace vyre::scan::detail {

using namespace automata;

/// It builds a number of states in proportion to the rule, and the rest are unbuilt. Half go to the
/// nearest, and half to those with the fewest positions, which is where a long run most often is.
class gap_dfa {
 public:
  std::array<std::uint16_t, counted_gaps> gap_lengths{};

  /// `reachable` has the positions of the cut and of this side. With `stops_at_accept`, nothing
  /// follows an accept.
  gap_dfa(const nfa& rule, const sparse_nfa& sparse, position_set reachable, bool stops_at_accept,
          const byte_classes& classes)
      : rule_{rule},
        sparse_{sparse},
        stops_at_accept_{stops_at_accept},
        columns_{classes.size()},
        gap_of_(rule.size(), no_gap),
        subsets_{rule, classes},
        reached_{sparse} {
    choose_gaps(reachable);
    std::size_t positions = reachable.size();
    for (const std::uint16_t length : gap_lengths) positions -= length == 0 ? 0 : length - 1U;
    own_states_ = states_per_position * positions;
    subsets_.states.intern(std::array{rule.size()});  // It stands for the unbuilt state.
  }

  /// The state in which only `position` may read the next symbol. All come before `append_rows`.
  std::uint32_t start_at(std::uint32_t position) {
    return subsets_.states.intern(std::array{position});
  }

  [[nodiscard]] std::uint32_t row_entries() const { return columns_ + counted_gaps; }

  /// Appends a row for each state past `unbuilt_state`, to no more than `most_entries` in all. It
  /// may take some of the `spare_states`.
  void append_rows(std::vector<std::uint16_t>& entries, std::size_t most_entries,
                   std::size_t& spare_states) {
    const std::size_t room = (max(most_entries, entries.size()) - entries.size()) / row_entries();
    build(min(min(own_states_ + spare_states / spare_share, room), std::size_t{max_table_states}));
    spare_states -= min(built_ - min(built_, own_states_), spare_states);
    for (const std::uint32_t entry : rows_) {
      const std::uint32_t state = numbers_[entry >> flag_bits];
      entries.push_back(static_cast<std::uint16_t>(state << flag_bits | entry % (1U << flag_bits)));
    }
  }

 private:
  static constexpr std::size_t states_per_position = 4;
  /// A table may also take this part of the spare states that are left.
  static constexpr std::size_t spare_share = 256;
  /// A larger set is left to the NFA.
  static constexpr std::size_t max_enabled = 32;
  static constexpr std::uint32_t no_gap = counted_gaps;

  // Whether the position is only a way for the one before it to read one more symbol.
  [[nodiscard]] bool prolongs(std::uint32_t position,
                              std::span<const std::uint32_t> edges_in) const {
    if (position == 0 || position == rule_.size() || edges_in[position] != 1) return false;
    if (sparse_.dominator(position) + 1 != position) return false;
    const automata::position& own = rule_.positions[position];
    const automata::position& before = rule_.positions[position - 1];
    return own.symbols == before.symbols && own.accepts == before.accepts &&
           successor_count(position) + 1 == successor_count(position - 1);
  }

  [[nodiscard]] std::uint32_t successor_count(std::uint32_t position) const {
    std::uint32_t count = 0;
    for (const interval to : rule_.follow(position)) count += to.size();
    return count;
  }

  void choose_gaps(std::span<const std::uint32_t> reachable) {
    std::vector<std::uint32_t> edges_in(rule_.size());
    for (const std::uint32_t position : reachable) {
      sparse_.for_each_successor(position, [&](std::uint32_t to) { ++edges_in[to]; });
    }
    for (std::size_t index = 0; index < reachable.size();) {
      const std::uint32_t first = reachable[index];
      std::uint32_t length = 1;
      // Nothing would set the counter of a gap in which a run starts.
      while (edges_in[first] != 0 && prolongs(first + length, edges_in)) ++length;
      index += length;
      std::uint32_t shortest = 0;
      for (std::uint32_t gap = 1; gap < counted_gaps; ++gap) {
        if (gap_lengths[gap] < gap_lengths[shortest]) shortest = gap;
      }
      if (length < min_gap_length || length <= gap_lengths[shortest]) continue;
      gap_lengths[shortest] = static_cast<std::uint16_t>(length);
      gap_firsts_[shortest] = first;
    }
    for (std::uint32_t gap = 0; gap < counted_gaps; ++gap) {
      for (std::uint32_t index = 0; index < gap_lengths[gap]; ++index)
        gap_of_[gap_firsts_[gap] + index] = gap;
    }
  }

  void build(std::size_t most_states) {
    const std::size_t nearest = max(most_states / 2, std::size_t{subsets_.states.size()});
    numbers_ = {dead_state, unbuilt_state};
    std::uint32_t unseen = rowless_states;
    for (; unseen < subsets_.states.size() && built_ < nearest; ++unseen) add_row(unseen);

    using sized_state = std::pair<std::size_t, std::uint32_t>;
    std::priority_queue<sized_state, std::vector<sized_state>, std::greater<>> waiting;
    while (built_ < most_states) {
      for (; unseen < subsets_.states.size(); ++unseen)
        waiting.emplace(subsets_.states[unseen].size(), unseen);
      if (waiting.empty()) break;
      add_row(waiting.top().second);
      waiting.pop();
    }
  }

  void add_row(std::uint32_t state) {
    rows_.resize(rows_.size() + row_entries());
    const std::span row = std::span{rows_}.last(row_entries());
    subsets_.fill_row(subsets_.states[state], row,
                      [&](position_set takers) { return entry_for(takers); });
    for (std::uint32_t gap = 0; gap < counted_gaps && gap_lengths[gap] != 0; ++gap) {
      next_.assign(subsets_.states[state].begin(), subsets_.states[state].end());
      std::erase(next_, gap_firsts_[gap]);
      row[columns_ + gap] = state_of_next() << flag_bits;
    }
    numbers_.resize(subsets_.states.size(), unbuilt_state);
    numbers_[state] = static_cast<std::uint32_t>(built_++);
  }

  std::uint32_t entry_for(position_set takers) {
    std::uint32_t flags = 0;
    reached_.clear();
    for (const std::uint32_t from : takers) {
      if (rule_.positions[from].accepts) flags |= accept_flag;
      const std::uint32_t own_gap = gap_of_[from];
      if (own_gap != no_gap) reached_.add(from);
      // Only the last position of a gap is sure to have kept all its edges.
      sparse_.for_each_successor(own_gap == no_gap ? from : from + gap_lengths[own_gap] - 1,
                                 [&](std::uint32_t to) {
                                   if (gap_of_[to] != no_gap) flags |= 1U << gap_of_[to];
                                   reached_.add(to);
                                 });
    }
    if (stops_at_accept_ && (flags & accept_flag) != 0) return accept_flag;
    // What a counted gap can do depends on its counter.
    reached_.write_essential(next_,
                             [&](std::uint32_t position) { return gap_of_[position] != no_gap; });
    return state_of_next() << flag_bits | flags;
  }

  std::uint32_t state_of_next() {
    return next_.size() > max_enabled ? unbuilt_state : subsets_.states.intern(next_);
  }

  const nfa& rule_;
  const sparse_nfa& sparse_;
  bool stops_at_accept_;
  std::uint32_t columns_;
  std::size_t own_states_ = 0;
  std::size_t built_ = rowless_states;
  std::vector<std::uint32_t> gap_of_;  // By position.
  std::array<std::uint32_t, counted_gaps> gap_firsts_{};
  subset_construction subsets_;  // A state is the positions that may read the next symbol.
  sparse_set reached_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> rows_;     // Their entries name the states as they were found.
  std::vector<std::uint32_t> numbers_;  // By state as found: its number in the table.
};

}  // namespace vyre::scan::detail
