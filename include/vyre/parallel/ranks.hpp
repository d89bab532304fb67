// Where consecutive numbers fall in a sorted array. That turns the sorted sources of edges into row
// offsets, and row offsets back into sources, at a cost that no long or empty row can unbalance.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::detail {

/// The rank of an index is the number of elements below `index + bias`. An array that is not sorted
/// gives wrong ranks, but no read outside it.
template <class T>
struct ranks {
  static constexpr std::uint64_t run_length = 64;

  span<const T> sorted;
  std::uint64_t count;
  std::uint64_t bias;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t runs() const { return ceil_div(count, run_length); }

  /// Calls `visit(index, rank)` for one run of indices. Only the first searches the whole array.
  template <class Visit>
  VYRE_HOST_DEVICE void for_each_in(std::uint64_t run, Visit visit) const {
    const std::uint64_t first = run * run_length;
    const std::uint64_t end = min(first + run_length, count);
    std::uint64_t rank = 0;
    for (std::uint64_t index = first; index < end; ++index) {
      const auto is_below = [&](std::uint64_t at) { return sorted[at] < index + bias; };
      std::uint64_t stride = index == first ? sorted.size() + 1 : 1;
      for (; rank + stride <= sorted.size() && is_below(rank + stride - 1); stride *= 2) {
        rank += stride;
      }
      rank = partition_point(rank, min(rank + stride - 1, sorted.size()), is_below);
      visit(index, rank);
    }
  }
};

template <class T, class Rank>
struct store_ranks {
  ranks<T> of;
  Rank* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t run) const {
    of.for_each_in(
        run, [&](std::uint64_t index, std::uint64_t rank) { to[index] = static_cast<Rank>(rank); });
  }
};

template <class Backend, class T, class Rank>
void write_ranks(const Backend& backend, const ranks<T>& of, Rank* to) {
  for_each_index(backend, of.runs(), store_ranks<T, Rank>{of, to});
}

}  // namespace vyre::detail
