// Sets of integers as lists, for code points and for positions alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vyre::automata {

template <class T, class Range>
void append(std::vector<T>& list, const Range& more) {
  list.insert(list.end(), more.begin(), more.end());
}

inline void sort_unique(std::vector<std::uint32_t>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// From `first` to `last`, both included.
struct interval {
  std::uint32_t first;
  std::uint32_t last;

  [[nodiscard]] std::uint32_t size() const { return last - first + 1; }
  friend bool operator==(const interval&, const interval&) = default;
};

using interval_list = std::vector<interval>;

/// Makes the intervals ascend, and joins those that overlap or touch.
inline void coalesce(interval_list& list) {
  if (list.size() < 2) return;
  if (!std::ranges::is_sorted(list, {}, &interval::first))
    std::ranges::sort(list, {}, &interval::first);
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

/// The intervals of a coalesced `set` from the one that holds or follows `value`.
inline std::span<const interval> intervals_from(std::span<const interval> set,
                                                std::uint32_t value) {
  return {std::ranges::lower_bound(set, value, {}, &interval::last), set.end()};
}

/// `set` must be coalesced.
inline bool overlaps(interval range, std::span<const interval> set) {
  set = intervals_from(set, range.first);
  return !set.empty() && set[0].first <= range.last;
}

/// Whether a coalesced `set` holds all of `parts`.
inline bool includes(std::span<const interval> set, std::span<const interval> parts) {
  return std::ranges::all_of(parts, [&](interval part) {
    const auto rest = intervals_from(set, part.first);
    return !rest.empty() && rest[0].first <= part.first && part.last <= rest[0].last;
  });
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

}  // namespace vyre::automata
