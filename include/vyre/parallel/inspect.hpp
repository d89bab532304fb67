// Checks of the caller's arrays, made on the device: a pass finds the first bad index and adds up
// a count or a checksum, and the host then words the error.
#pragma once

#include <cstdint>

#include <vyre/core/detail/arguments.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::detail {

/// What a thread has found so far, and in the end what all have.
struct inspection {
  static constexpr std::uint64_t none = UINT64_MAX;

  std::uint64_t first_bad = none;
  std::uint64_t sum = 0;

  VYRE_HOST_DEVICE void require(bool holds, std::uint64_t index) {
    if (!holds && index < first_bad) first_bad = index;
  }
  [[nodiscard]] bool any_bad() const { return first_bad != none; }
};

template <class Check>
struct inspection_kernel {
  std::uint64_t count;
  Check check;
  inspection* all;  ///< With `first_bad` inverted, so that a fill of zeros starts it.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    inspection mine;
    stride_over(ctx, count, [&](std::uint64_t index) { check(index, mine); });
    const std::uint64_t first_bad = ctx.reduce_min(mine.first_bad);
    const std::uint64_t sum = ctx.reduce_add(mine.sum);
    if (ctx.lane() != 0) return;
    relaxed::raise(ctx, &all->first_bad, ~first_bad);
    relaxed::add(ctx, &all->sum, sum);
  }
};

/// Calls `check(index, found)` for each index below `count`. Synchronises once, unless it is 0.
template <class Backend, class Check>
inspection inspect(const Backend& backend, std::uint64_t count, const Check& check) {
  if (count == 0) return {};
  auto all = filled<inspection>(backend, 1, 0);
  backend.launch(striding_grid(backend, count), inspection_kernel<Check>{count, check, all.data()});
  const inspection found = read_element(backend, all.data());
  return {~found.first_bad, found.sum};
}

}  // namespace vyre::detail
