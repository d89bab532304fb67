// Checks of the caller's arrays, made on the device: a pass finds the first bad index and sums a
// checksum, and the host then words the error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::detail {

struct findings {
  static constexpr std::uint64_t none = UINT64_MAX;

  std::uint64_t first_bad = none;
  std::uint64_t checksum = 0;

  VYRE_HOST_DEVICE void require(bool holds, std::uint64_t index) {
    if (!holds && index < first_bad) first_bad = index;
  }
  [[nodiscard]] bool any_bad() const { return first_bad != none; }
};

template <class Check>
struct inspection_kernel {
  std::uint64_t count;
  Check check;
  findings* all;  ///< With `first_bad` inverted, so that a fill of zeros starts it.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    findings mine;
    stride_over(ctx, count, [&](std::uint64_t index) { check(index, mine); });
    const std::uint64_t first_bad = ctx.reduce_min(mine.first_bad);
    const std::uint64_t checksum = ctx.reduce_add(mine.checksum);
    if (ctx.lane() != 0) return;
    relaxed::raise(ctx, &all->first_bad, ~first_bad);
    relaxed::add(ctx, &all->checksum, checksum);
  }
};

/// An element of an array in device memory. Synchronises.
template <class Backend, class T>
T read_element(const Backend& backend, const T* element) {
  T value{};
  backend.copy_to_host(span<const T>{element, 1}, {&value, 1});
  return value;
}

/// Calls `check(index, findings&)` for each index below `count`. Synchronises once, unless it is 0.
template <class Backend, class Check>
findings inspect(const Backend& backend, std::uint64_t count, const Check& check) {
  if (count == 0) return {};
  buffer<findings> all{backend, 1};
  backend.fill_bytes(all.view(), 0);
  backend.launch(striding_grid(backend, count), inspection_kernel<Check>{count, check, all.data()});
  const findings found = read_element(backend, all.data());
  return {~found.first_bad, found.checksum};
}

inline std::string element_name(std::string_view array, std::uint64_t index) {
  return std::string{array} + "[" + std::to_string(index) + "]";
}

}  // namespace vyre::detail
