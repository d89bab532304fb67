// Seeded random numbers, made of integers alone so that every backend draws the same. No
// expression may draw twice, since compilers differ in the order of operands and arguments.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph::detail::annealing {

/// The high half of Knuth's linear congruential generator for MMIX.
class random_stream {
 public:
  VYRE_HOST_DEVICE explicit random_stream(std::uint64_t seed) : state_{mix_bits(seed)} {}

  VYRE_HOST_DEVICE std::uint32_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>(state_ >> 32U);
  }

  VYRE_HOST_DEVICE std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(std::uint64_t{next()} * bound >> 32U);
  }

  VYRE_HOST_DEVICE bool one_in(std::uint32_t odds) { return below(odds) == 0; }

  /// From 0 to 16, each half as likely as the last.
  VYRE_HOST_DEVICE std::uint32_t geometric() {
    std::uint32_t heads = 0;
    for (std::uint32_t coins = next() >> 16U; (coins & 1U) != 0; coins >>= 1U) ++heads;
    return heads;
  }

  /// The same with a fraction, in sixteenths: about exponential.
  VYRE_HOST_DEVICE std::uint32_t sixteenths() {
    const std::uint32_t whole = geometric();
    return 16 * whole + below(16);
  }

 private:
  std::uint64_t state_;
};

}  // namespace vyre::egraph::detail::annealing
