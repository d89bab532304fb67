// The subset construction. A state of a DFA is a set of an NFA's positions, and its row says what
// each class of symbols makes of that set. What an entry of a row holds is up to the table's
// format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <vyre/core/detail/interner.hpp>

#include "automata/byte_classes.hpp"

namespace vyre::automata {

/// Ascending, or in order of priority. The takers of a class keep the order.
using position_set = std::span<const std::uint32_t>;

class subset_construction {
 public:
  /// Numbered in the order in which they are found, so the nearest come first. 0 is the empty set.
  detail::interner states;
  /// The elementary steps so far, by which a caller gives up. It may add its own.
  std::uint64_t work = 0;

  /// `classes` must outlive it.
  subset_construction(const nfa& source, const byte_classes& classes) : takers_(classes.size()) {
    classes_of_.reserve(source.size());
    for (const position& each : source.positions)
      classes_of_.push_back(classes.within(each.symbols));
    states.intern(position_set{});
  }

  /// Calls `visit(class, takers)` for each class that some positions of `enabled` take. `visit` may
  /// add states, even if `enabled` is one.
  template <class Visit>
  void for_each_class(position_set enabled, Visit visit) {
    for (const std::uint32_t index : enabled) {
      for (const std::uint32_t each : classes_of_[index]) takers_[each].push_back(index);
      work += classes_of_[index].size();
    }
    work += takers_.size();
    for (std::uint32_t each = 0; each < takers_.size(); ++each) {
      if (!takers_[each].empty()) visit(each, position_set{takers_[each]});
    }
    for (std::vector<std::uint32_t>& takers : takers_) takers.clear();
  }

  /// The same for an entry that depends on the takers alone, and is dear: it sets `row[class]` to
  /// `entry_for(takers)`, which it calls only once for takers that several classes have.
  template <class Entry, class EntryFor>
  void fill_row(position_set enabled, std::span<Entry> row, EntryFor entry_for) {
    distinct_.clear();
    for_each_class(enabled, [&](std::uint32_t each, position_set takers) {
      const auto same = std::ranges::find_if(
          distinct_, [&](std::uint32_t earlier) { return takers_[earlier] == takers_[each]; });
      row[each] = same != distinct_.end() ? row[*same] : entry_for(takers);
      if (same == distinct_.end()) distinct_.push_back(each);
    });
  }

 private:
  std::vector<std::span<const std::uint32_t>> classes_of_;  // By position.
  std::vector<std::vector<std::uint32_t>> takers_;          // By class.
  std::vector<std::uint32_t> distinct_;
};

}  // namespace vyre::automata
