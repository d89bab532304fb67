// Sorts the short lists of the library's host code.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vyre/core/lean_vector.hpp>

namespace vyre::detail {

/// Sorts a list that is usually sorted already. A heap sort is a third of `std::sort`'s code, and
/// every file that includes the scanner compiles it three times.
template <class Value, class Before>
void ensure_sorted(lean_vector<Value>& list, Before before) {
  Value* const first = list.data();
  Value* const last = first + list.size();
  if (std::is_sorted(first, last, before)) return;
  std::make_heap(first, last, before);
  std::sort_heap(first, last, before);
}

template <class Integer>
void ensure_sorted(lean_vector<Integer>& list) {
  ensure_sorted(list, [](Integer a, Integer b) { return a < b; });
}

inline void sort_unique(lean_vector<std::uint32_t>& values) {
  ensure_sorted(values);
  values.truncate(
      static_cast<std::size_t>(std::unique(values.begin(), values.end()) - values.begin()));
}

}  // namespace vyre::detail
