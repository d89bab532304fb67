// The binary search of the kernels.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// The first index from `low` to `high` at which `is_below` is false, or else `high`.
template <class IsBelow>
VYRE_HOST_DEVICE std::uint64_t partition_point(std::uint64_t low, std::uint64_t high,
                                               IsBelow is_below) {
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    const bool below = is_below(middle);
    low = below ? middle + 1 : low;
    high = below ? high : middle;
  }
  return low;
}

}  // namespace vyre::detail
