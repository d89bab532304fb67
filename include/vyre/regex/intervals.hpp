// Sets of integers as lists of closed intervals, for code points and for positions alike, and the
// one way in which a list becomes a row of an automaton.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <vyre/regex/automaton.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/regex/pattern_error.hpp>

namespace vyre::regex::detail {

using interval = position_range;
using interval_list = std::vector<interval>;

/// Makes the intervals ascend, and joins those that overlap or touch.
inline void coalesce(interval_list& list) {
  if (list.size() < 2) return;
  const auto before = [](interval a, interval b) { return a.first < b.first; };
  if (!std::is_sorted(list.begin(), list.end(), before)) {
    std::sort(list.begin(), list.end(), before);
  }
  std::size_t back = 0;
  for (const interval next : list) {
    if (next.first <= list[back].last + 1) {
      list[back].last = std::max(list[back].last, next.last);
    } else {
      list[++back] = next;
    }
  }
  list.resize(back + 1);
}

inline void append(std::span<const interval> more, interval_list& out) {
  for (const interval next : more) out.push_back(next);
}

/// Appends what is left of `whole` without `holes`, which must be coalesced.
inline void append_difference(interval whole, std::span<const interval> holes, interval_list& out) {
  auto hole = std::partition_point(holes.begin(), holes.end(),
                                   [&](interval each) { return each.last < whole.first; });
  for (; hole != holes.end() && hole->first <= whole.last; ++hole) {
    if (whole.first < hole->first) out.push_back({whole.first, hole->first - 1});
    whole.first = hole->last + 1;
  }
  if (whole.first <= whole.last) out.push_back(whole);
}

[[noreturn]] inline void refuse_follow_ranges() {
  refuse_size("the pattern needs", limits::rule_follow_ranges, "follow ranges",
              "split it into several rules, or put fewer alternatives next to each other");
}

/// Gives `successors` to the first position that has no row yet, and empties the list for reuse.
inline void add_follow_row(automaton& rule, interval_list& successors) {
  coalesce(successors);
  append(successors, rule.follow_ranges);
  successors.clear();
  if (rule.follow_ranges.size() > limits::rule_follow_ranges) refuse_follow_ranges();
  rule.follow_offsets.push_back(static_cast<std::uint32_t>(rule.follow_ranges.size()));
}

}  // namespace vyre::regex::detail
