// The one integer hash of the library's kernels.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// The finaliser of SplitMix64.
VYRE_HOST_DEVICE constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

}  // namespace vyre::detail
