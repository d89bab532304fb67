// Size arithmetic: sums and products that refuse to wrap, for the host, and the few constexpr
// helpers that kernels would otherwise want from <algorithm>.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <vyre/core/error.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

[[noreturn]] void throw_overflow(std::string_view what, std::uint64_t a, const char* operation,
                                 std::uint64_t b);

/// `a + b`, or errc::overflow with `what` as its place.
[[nodiscard]] constexpr std::uint64_t checked_add(std::uint64_t a, std::uint64_t b,
                                                  std::string_view what) {
  if (a > UINT64_MAX - b) throw_overflow(what, a, " + ", b);
  return a + b;
}

/// `a * b`, or errc::overflow with `what` as its place.
[[nodiscard]] constexpr std::uint64_t checked_mul(std::uint64_t a, std::uint64_t b,
                                                  std::string_view what) {
  if (b != 0 && a > UINT64_MAX / b) throw_overflow(what, a, " * ", b);
  return a * b;
}

/// `a / b` rounded up. Unlike `(a + b - 1) / b` it cannot wrap.
template <class A, class B, class T = std::common_type_t<A, B>>
[[nodiscard]] VYRE_HOST_DEVICE constexpr T ceil_div(A a, B b) {
  const auto dividend = static_cast<T>(a);
  const auto divisor = static_cast<T>(b);
  return static_cast<T>(dividend / divisor + (dividend % divisor != 0 ? 1 : 0));
}

/// The least multiple of `b` that is not below `a`. The caller knows that it fits.
template <class A, class B, class T = std::common_type_t<A, B>>
[[nodiscard]] VYRE_HOST_DEVICE constexpr T round_up(A a, B b) {
  return static_cast<T>(ceil_div(a, b) * static_cast<T>(b));
}

// By value, so that a kernel may pass a static constant that has no address on the device.
template <class T>
[[nodiscard]] VYRE_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
[[nodiscard]] VYRE_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

}  // namespace vyre::detail
