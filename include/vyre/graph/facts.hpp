// The records of a token/fact graph, and the view through which kernels read one. A node has the
// caller's sparse id, and queries know it by its index among the sorted ids.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::graph {

// The kinds of a compiler's data. Any enumeration or integer type can take the place of either.
enum class node_kind : std::uint32_t { token, macro_expansion, semantic, fact, diagnostic };

enum class edge_kind : std::uint32_t {
  token_flow,
  macro_expansion,
  semantic_fact,
  fact_dependency,
  diagnostic_provenance,
};

template <class Kind = node_kind>
struct fact_node {
  std::uint64_t id = 0;
  Kind kind{};
  std::uint32_t payload_bytes = 0;
  std::uint64_t payload_offset = 0;  ///< In the slab. Ranges may overlap.
};

template <class Kind = edge_kind>
struct fact_edge {
  std::uint64_t source = 0;  ///< A node's id.
  std::uint64_t target = 0;
  Kind kind{};  ///< Its value is its bit in the masks.
};

/// Nodes and edges are in any order.
template <class NodeKind = node_kind, class EdgeKind = edge_kind>
struct fact_list {
  span<const fact_node<NodeKind>> nodes{};
  span<const fact_edge<EdgeKind>> edges{};
  span<const std::byte> payload{};
};

struct pack_options {
  bool reverse = true;  ///< As in `build_options`.
};

namespace detail {

template <class Kind>
VYRE_HOST_DEVICE node_id find_id(span<const fact_node<Kind>> sorted, std::uint64_t id) {
  const std::uint64_t index =
      partition_point(0, sorted.size(), [&](std::uint64_t at) { return sorted[at].id < id; });
  return index < sorted.size() && sorted[index].id == id ? static_cast<node_id>(index) : no_node;
}

}  // namespace detail

/// It owns nothing, and can be passed by value to the caller's own kernels.
template <class NodeKind = node_kind, class Layout = layout<>>
struct fact_view {
  graph_view<Layout> graph;               ///< What every query takes.
  span<const fact_node<NodeKind>> nodes;  ///< By index, and so by ascending id.
  span<const std::byte> payload;

  /// The index of the node with this id, or `no_node`.
  [[nodiscard]] VYRE_HOST_DEVICE node_id find(std::uint64_t id) const {
    return detail::find_id(nodes, id);
  }

  [[nodiscard]] VYRE_HOST_DEVICE span<const std::byte> payload_of(node_id index) const {
    return payload.subspan(nodes[index].payload_offset, nodes[index].payload_bytes);
  }
};

}  // namespace vyre::graph
