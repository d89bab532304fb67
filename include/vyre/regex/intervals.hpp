// Sets of integers as lists of closed intervals, for code points and for positions alike, and the
// one way in which a list becomes a row of an automaton.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>

namespace vyre::regex::detail {

using vyre::detail::ensure_sorted;

using interval = position_range;
using interval_list = lean_vector<interval>;

/// Makes the intervals ascend, and joins those that overlap or touch.
inline void coalesce(interval_list& list) {
  if (list.size() < 2) return;
  ensure_sorted(list, [](interval a, interval b) { return a.first < b.first; });
  std::size_t back = 0;
  for (const interval next : list) {
    if (next.first <= list[back].last + 1) {
      list[back].last = std::max(list[back].last, next.last);
    } else {
      list[++back] = next;
    }
  }
  list.truncate(back + 1);
}

/// The intervals of a coalesced `set` from the one that holds or follows `value`.
inline std::span<const interval> intervals_from(std::span<const interval> set,
                                                std::uint32_t value) {
  const interval* const end = set.data() + set.size();
  return {std::partition_point(set.data(), end, [=](interval each) { return each.last < value; }),
          end};
}

/// `set` must be coalesced.
inline bool overlaps(interval range, std::span<const interval> set) {
  set = intervals_from(set, range.first);
  return !set.empty() && set[0].first <= range.last;
}

/// Whether a coalesced `set` holds all of `parts`.
inline bool includes(std::span<const interval> set, std::span<const interval> parts) {
  for (const interval part : parts) {
    const auto rest = intervals_from(set, part.first);
    if (rest.empty() || rest[0].first > part.first || rest[0].last < part.last) return false;
  }
  return true;
}

/// Appends what is left of `whole` without `holes`, which must be coalesced.
inline void append_difference(interval whole, std::span<const interval> holes, interval_list& out) {
  for (const interval hole : intervals_from(holes, whole.first)) {
    if (hole.first > whole.last) break;
    if (whole.first < hole.first) out.push_back({whole.first, hole.first - 1});
    whole.first = hole.last + 1;
  }
  if (whole.first <= whole.last) out.push_back(whole);
}

[[noreturn]] inline void refuse_follow_ranges() {
  refuse_size("the pattern needs", limits::rule_follow_ranges, "follow ranges",
              "lower its repeat counts, or put fewer alternatives next to each other or in a loop");
}

/// Gives `successors` to the first position that has no row yet, and empties the list for reuse.
inline void add_follow_row(automaton& rule, interval_list& successors) {
  coalesce(successors);
  rule.follow_ranges.append(successors);
  successors.clear();
  if (rule.follow_ranges.size() > limits::rule_follow_ranges) refuse_follow_ranges();
  rule.follow_offsets.push_back(static_cast<std::uint32_t>(rule.follow_ranges.size()));
}

}  // namespace vyre::regex::detail
