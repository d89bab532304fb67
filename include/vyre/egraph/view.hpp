// An e-graph as kernels see it: a row for each node, in columns. A view owns nothing, and can be
// passed by value to the caller's own kernels.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace vyre::egraph {
namespace detail {
using namespace vyre::detail;
}

using class_id = std::uint32_t;
using row_id = std::uint32_t;
using operator_id = std::uint32_t;

/// No class, row or operator has this id.
inline constexpr std::uint32_t none = UINT32_MAX;

/// The most rows, classes and operators of an e-graph, and the most children of all its rows.
inline constexpr std::uint64_t max_ids = (std::uint64_t{1} << 31U) - 1;
inline constexpr std::uint64_t max_children = UINT32_MAX;

/// Two classes to be merged.
struct class_pair {
  class_id one;
  class_id other;
};

/// The algorithms trust a view: take it from an `image`, or pass it through `checked_view`.
struct image_view {
  span<const class_id> classes;
  span<const operator_id> operators;
  span<const std::uint32_t> child_offsets;  ///< Where a row's children start.
  span<const std::uint32_t> child_counts;
  span<const std::uint64_t> signatures;  ///< A hash of the operator and the children.
  span<const class_id> children;
  span<const row_id> class_offsets;  ///< Class c has the rows from [c] to [c + 1].
  std::uint32_t operator_count = 0;  ///< Every operator is below it.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rows() const {
    return static_cast<std::uint32_t>(classes.size());
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t class_count() const {
    return class_offsets.empty() ? 0 : static_cast<std::uint32_t>(class_offsets.size() - 1);
  }
  [[nodiscard]] VYRE_HOST_DEVICE span<const class_id> children_of(row_id row) const {
    return children.subspan(child_offsets[row], child_counts[row]);
  }
};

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
