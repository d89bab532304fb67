// The binary search of the kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace vyre::detail {

/// The first index from `low` to `high` at which `is_below` is false, or else `high`.
template <class Index = std::uint64_t, class IsBelow>
VYRE_HOST_DEVICE Index partition_point(std::type_identity_t<Index> low,
                                       std::type_identity_t<Index> high, IsBelow is_below) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    const bool below = is_below(middle);
    low = below ? middle + 1 : low;
    high = below ? high : middle;
  }
  return low;
}

/// From `first` up to `end`, which is left out.
struct index_range {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t size() const { return end - first; }
};

/// The part of `among` in which `key_at(index)`, which ascends there, is from `low` to `high`.
template <class Key, class KeyAt>
VYRE_HOST_DEVICE index_range keys_between(index_range among, Key low, Key high, KeyAt key_at) {
  const auto first = partition_point<std::uint32_t>(
      among.first, among.end, [&](std::uint32_t index) { return key_at(index) < low; });
  return {first, partition_point<std::uint32_t>(
                     first, among.end, [&](std::uint32_t index) { return key_at(index) <= high; })};
}

/// The place that `id` has, or would have, among ascending `ids`.
VYRE_HOST_DEVICE std::size_t place_among(span<const std::uint32_t> ids, std::uint32_t id) {
  return partition_point(0, ids.size(), [&](std::size_t index) { return ids[index] < id; });
}

}  // namespace vyre::detail
