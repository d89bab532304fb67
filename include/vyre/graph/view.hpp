// A graph as kernels see it: compressed rows with a mask of kinds on each edge. A view owns
// nothing, and can be passed by value to the caller's own kernels.
#pragma once

#include <concepts>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace vyre::graph {
namespace detail {
using namespace vyre::detail;
}

using node_id = std::uint32_t;

/// No node has this id.
inline constexpr node_id no_node = UINT32_MAX;

/// The mask that allows every edge that has a kind.
inline constexpr std::uint64_t all_kinds = UINT64_MAX;

/// The widths of a graph's arrays: a bit of `Kinds` for each kind of edge, and an `Offset` that
/// holds the number of edges.
template <std::unsigned_integral Kinds = std::uint32_t,
          std::unsigned_integral Offset = std::uint32_t>
  requires(sizeof(Offset) >= 4)
struct layout {
  using kinds_type = Kinds;
  using offset_type = Offset;
};

/// The edges of one direction, by the node that they leave.
template <class Layout = layout<>>
struct adjacency {
  using kinds_type = typename Layout::kinds_type;
  using offset_type = typename Layout::offset_type;

  span<const offset_type> offsets;  ///< Node v has the edges from offsets[v] to offsets[v + 1].
  span<const node_id> targets;
  span<const kinds_type> kinds;  ///< If empty, every edge has the mask 1.

  [[nodiscard]] VYRE_HOST_DEVICE kinds_type kinds_of(std::uint64_t edge) const {
    return kinds.empty() ? kinds_type{1} : kinds[edge];
  }
};

/// Traversals trust a view: take it from a `resident_graph`, or from `checked_view`.
template <class Layout = layout<>>
struct graph_view {
  adjacency<Layout> forward;
  adjacency<Layout> reverse;  ///< The same edges by the node that they enter, or all empty.

  [[nodiscard]] VYRE_HOST_DEVICE node_id nodes() const {
    return forward.offsets.empty() ? 0 : static_cast<node_id>(forward.offsets.size() - 1);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t edges() const { return forward.targets.size(); }
  [[nodiscard]] VYRE_HOST_DEVICE bool has_reverse() const { return !reverse.offsets.empty(); }
};

}  // namespace vyre::graph
