// A DFA for one side of a rule's cut. A long gap such as `.{1,200}` would multiply its states, so
// it is a loop here, with a counter that the confirmer keeps: entering the gap sets the counter,
// and when that runs out, a column of its own takes the loop out of the state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/detail/interner.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/scan/filter/position_marks.hpp>
#include <vyre/scan/filter/sparse_automaton.hpp>
#include <vyre/scan/filter/symbol_columns.hpp>

namespace vyre::scan::detail {

/// States are built nearest first, up to a number in proportion to the rule; the rest are unbuilt.
class anchored_dfa {
 public:
  std::array<std::uint16_t, counted_gaps> gap_lengths{};

  /// `reachable` has the positions of the cut and of this side. With `stops_at_accept`, nothing
  /// follows an accept.
  anchored_dfa(const automaton& rule, const sparse_automaton& edges,
               std::span<const std::uint32_t> reachable, bool stops_at_accept,
               symbol_columns& columns)
      : rule_{rule},
        edges_{edges},
        stops_at_accept_{stops_at_accept},
        width_{columns.count + counted_gaps},
        notes_(rule.size()),
        marks_{rule.size()},
        takers_(columns.count) {
    for (const std::uint32_t position : reachable) {
      notes_[position].columns = columns.columns_of(rule.positions[position].symbols);
    }
    choose_gaps(reachable);
    std::size_t positions = reachable.size();
    for (const std::uint16_t length : gap_lengths) positions -= length == 0 ? 0 : length - 1U;
    max_states_ = states_per_position * positions;
    // These two stand for the states that have no row.
    sets_.intern({});
    sets_.intern(std::array{rule.size()});
  }

  /// The state in which only `position` may read the next symbol. All come before `append_rows`.
  std::uint32_t start_at(std::uint32_t position) { return sets_.intern(std::array{position}); }

  /// Appends a row for each state past `unbuilt_state`, to no more than `most_entries` in all.
  void append_rows(lean_vector<std::uint16_t>& entries, std::size_t most_entries) {
    const std::size_t room = (max(most_entries, entries.size()) - entries.size()) / width_;
    max_states_ = min(min(max_states_ + room / spare_share, room), std::size_t{max_table_states});
    for (std::uint32_t state = unbuilt_state + 1; state < sets_.size(); ++state) {
      entries.resize(entries.size() + width_);
      enabled_.clear();
      enabled_.append(sets_[state]);
      fill_row(std::span{entries}.last(width_));
    }
  }

 private:
  static constexpr std::size_t states_per_position = 4;
  /// A table may also take this part of the room that is left.
  static constexpr std::size_t spare_share = 256;
  /// A bit for each.
  static constexpr std::size_t max_enabled = 32;
  static constexpr std::uint32_t no_gap = counted_gaps;

  struct note {
    std::span<const std::uint32_t> columns;
    std::uint32_t gap = no_gap;  ///< Of which this is a position.
  };

  // Whether the position is only a way for the one before it to read one more symbol.
  [[nodiscard]] bool prolongs(std::uint32_t position,
                              std::span<const std::uint32_t> entries) const {
    if (position == 0 || position == rule_.size() || entries[position] != 1) return false;
    if (edges_.dominator(position) + 1 != position) return false;
    const regex::detail::position& own = rule_.positions[position];
    const regex::detail::position& before = rule_.positions[position - 1];
    return own.symbols == before.symbols && own.accepts == before.accepts &&
           successor_count(position) + 1 == successor_count(position - 1);
  }

  [[nodiscard]] std::uint32_t successor_count(std::uint32_t position) const {
    std::uint32_t count = 0;
    for (const position_range to : rule_.follow(position)) count += to.last - to.first + 1;
    return count;
  }

  void choose_gaps(std::span<const std::uint32_t> reachable) {
    lean_vector<std::uint32_t> entries(rule_.size());
    for (const std::uint32_t position : reachable) {
      for (const std::uint32_t to : edges_.follow(position)) ++entries[to];
    }
    for (std::size_t index = 0; index < reachable.size();) {
      const std::uint32_t first = reachable[index];
      std::uint32_t length = 1;
      // Nothing would set the counter of a gap in which a run starts.
      while (entries[first] != 0 && prolongs(first + length, entries)) ++length;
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
        notes_[gap_firsts_[gap] + index].gap = gap;
    }
  }

  void fill_row(std::span<std::uint16_t> row) {
    for (std::uint32_t index = 0; index < enabled_.size(); ++index) {
      for (const std::uint32_t column : notes_[enabled_[index]].columns)
        takers_[column] |= 1U << index;
    }
    known_.clear();
    for (std::size_t column = 0; column < takers_.size(); ++column) {
      if (takers_[column] == 0) continue;
      const known_entry* known = known_.begin();
      while (known != known_.end() && known->takers != takers_[column]) ++known;
      if (known == known_.end()) {
        known = &known_.emplace_back(known_entry{takers_[column], entry_for(takers_[column])});
      }
      row[column] = known->entry;
      takers_[column] = 0;
    }
    for (std::uint32_t gap = 0; gap < counted_gaps && gap_lengths[gap] != 0; ++gap) {
      next_.clear();
      for (const std::uint32_t position : enabled_) {
        if (position != gap_firsts_[gap]) next_.push_back(position);
      }
      row[takers_.size() + gap] = static_cast<std::uint16_t>(state_of_next() << flag_bits);
    }
  }

  // `takers` has a bit for each enabled position that takes the symbol.
  std::uint16_t entry_for(std::uint32_t takers) {
    std::uint32_t flags = 0;
    marks_.begin_round();
    reached_.clear();
    for (; takers != 0; takers &= takers - 1) {
      const std::uint32_t from = enabled_[static_cast<std::size_t>(std::countr_zero(takers))];
      if (rule_.positions[from].accepts) flags |= accept_flag;
      const std::uint32_t own_gap = notes_[from].gap;
      if (own_gap != no_gap) marks_.add(from, reached_);
      // Only the last position of a gap is sure to have kept all its edges.
      for (const std::uint32_t to :
           edges_.follow(own_gap == no_gap ? from : from + gap_lengths[own_gap] - 1)) {
        if (notes_[to].gap != no_gap) flags |= 1U << notes_[to].gap;
        marks_.add(to, reached_);
      }
    }
    if (stops_at_accept_ && (flags & accept_flag) != 0) return accept_flag;
    vyre::detail::ensure_sorted(reached_);
    next_.clear();
    for (const std::uint32_t position : reached_) {
      if (!is_redundant(position)) next_.push_back(position);
    }
    return static_cast<std::uint16_t>(state_of_next() << flag_bits | flags);
  }

  // What a counted gap can do depends on its counter, so it is compared with nothing.
  [[nodiscard]] bool is_redundant(std::uint32_t position) const {
    while (edges_.is_dominated(position) && notes_[position].gap == no_gap) {
      position = edges_.dominator(position);
      if (marks_.has(position) && notes_[position].gap == no_gap) return true;
    }
    return false;
  }

  std::uint32_t state_of_next() {
    if (next_.size() > max_enabled) return unbuilt_state;
    if (sets_.size() < max_states_) return sets_.intern(next_);
    const std::uint32_t state = sets_.find(next_);
    return state == vyre::detail::interner::absent ? unbuilt_state : state;
  }

  struct known_entry {
    std::uint32_t takers;
    std::uint16_t entry;
  };

  const automaton& rule_;
  const sparse_automaton& edges_;
  bool stops_at_accept_;
  std::uint32_t width_;
  std::size_t max_states_ = 0;
  lean_vector<note> notes_;  // By position.
  position_marks marks_;
  std::array<std::uint32_t, counted_gaps> gap_firsts_{};
  vyre::detail::interner sets_;  // By state: the positions that may read the next symbol.
  // Scratch.
  lean_vector<std::uint32_t> takers_;  // By column.
  lean_vector<known_entry> known_;
  lean_vector<std::uint32_t> enabled_;
  lean_vector<std::uint32_t> reached_;
  lean_vector<std::uint32_t> next_;
};

}  // namespace vyre::scan::detail
