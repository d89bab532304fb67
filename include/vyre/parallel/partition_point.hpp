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

/// The place that `id` has, or would have, among ascending `ids`.
VYRE_HOST_DEVICE std::size_t place_among(span<const std::uint32_t> ids, std::uint32_t id) {
  return partition_point(0, ids.size(), [&](std::size_t index) { return ids[index] < id; });
}

}  // namespace vyre::detail
