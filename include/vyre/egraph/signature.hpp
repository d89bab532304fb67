// The signature of a row: a hash of its operator and its children's classes.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph {

namespace detail {

VYRE_HOST_DEVICE constexpr std::uint64_t signature_mask(unsigned bits) {
  return UINT64_MAX >> (64 - bits);
}

/// `child(i)` is the class of the row's child i.
template <class Child>
VYRE_HOST_DEVICE std::uint64_t signature_of(operator_id op, std::uint32_t arity, Child child,
                                            std::uint64_t mask) {
  std::uint64_t hash = mix_bits(~(std::uint64_t{op} << 32U | arity));
  for (std::uint32_t index = 0; index < arity; ++index) hash = mix_bits(hash + child(index));
  return hash & mask;
}

}  // namespace detail

/// For a caller that makes its own columns. A policy with fewer `signature_bits` keeps the low
/// ones.
[[nodiscard]] VYRE_HOST_DEVICE std::uint64_t signature(operator_id op,
                                                       span<const class_id> children) {
  return detail::signature_of(
      op, static_cast<std::uint32_t>(children.size()),
      [&](std::uint32_t child) { return children[child]; }, UINT64_MAX);
}

}  // namespace vyre::egraph
