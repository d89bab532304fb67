// The device memory that a graph takes, from counts alone, before anything is uploaded.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/edge_list.hpp>
#include <vyre/graph/facts.hpp>

namespace vyre::graph {

/// Bytes as a backend's budget counts them.
struct resident_plan {
  std::uint64_t node_bytes = 0;
  std::uint64_t edge_bytes = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t graph_bytes = 0;     ///< Nodes and edges.
  std::uint64_t resident_bytes = 0;  ///< The graph and the payload.
  /// A bound on what building holds at once, with its result but without the caller's arrays.
  std::uint64_t peak_bytes = 0;
};

/// Records of any widths, in bytes.
struct record_counts {
  std::uint64_t nodes = 0;
  std::uint64_t node_width = 0;
  std::uint64_t edges = 0;
  std::uint64_t edge_width = 0;
  std::uint64_t payload_bytes = 0;
};

struct graph_counts {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  bool kinds = true;  ///< Whether the edge list has them.
};

struct fact_counts {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;  ///< Repeats included, which make the plan an upper bound.
  std::uint64_t payload_bytes = 0;
  bool from_host = true;  ///< Whether the peak includes the uploaded lists.
};

namespace detail {

constexpr std::uint64_t record_bytes(std::uint64_t count, std::uint64_t width, const char* field,
                                     const char* product) {
  if (width == 0) {
    throw error{errc::invalid_argument, field, "it is 0", "give the bytes of one record"};
  }
  return checked_mul(count, width, product);
}

constexpr resident_plan sum_parts(std::uint64_t nodes, std::uint64_t edges, std::uint64_t payload) {
  const std::uint64_t graph = checked_add(nodes, edges, "graph_bytes");
  const std::uint64_t resident = checked_add(graph, payload, "graph_bytes + payload_bytes");
  return {nodes, edges, payload, graph, resident, resident};
}

/// Adds `count` things of `width` bytes to the peak.
constexpr void add_to_peak(resident_plan& plan, std::uint64_t count, std::uint64_t width) {
  plan.peak_bytes =
      checked_add(plan.peak_bytes, checked_mul(count, width, "peak_bytes"), "peak_bytes");
}

/// A radix sort holds a spare key and value for each item, and histograms of under a byte for each.
constexpr void add_sort_to_peak(resident_plan& plan, std::uint64_t items, unsigned kinds_width) {
  add_to_peak(plan, items, sizeof(node_id) + max(kinds_width, 4U) + 1);
  add_to_peak(plan, 1, 64U << 10U);
}

}  // namespace detail

/// A width of 0 is errc::invalid_argument and a sum past 64 bits errc::overflow; both name the
/// field. Nothing is built, so the peak is the resident bytes.
[[nodiscard]] constexpr resident_plan plan_records(const record_counts& counts) {
  const std::uint64_t nodes =
      detail::record_bytes(counts.nodes, counts.node_width, "node_width", "nodes * node_width");
  const std::uint64_t edges =
      detail::record_bytes(counts.edges, counts.edge_width, "edge_width", "edges * edge_width");
  return detail::sum_parts(nodes, edges, counts.payload_bytes);
}

/// For a `resident_graph<Layout>`. Throws as it would for counts that the layout cannot hold.
template <class Layout = layout<>>
[[nodiscard]] resident_plan plan_graph(const graph_counts& counts, build_options options = {}) {
  detail::require_counts_fit<Layout>(counts.nodes, counts.edges);
  const unsigned directions = options.reverse && !options.symmetric ? 2 : 1;
  const unsigned kinds_width = counts.kinds ? sizeof(typename Layout::kinds_type) : 0;
  resident_plan plan =
      plan_records({.nodes = counts.nodes + 1,
                    .node_width = directions * sizeof(typename Layout::offset_type),
                    .edges = counts.edges,
                    .edge_width = directions * (sizeof(node_id) + kinds_width)});
  // Each sort reads one copy of the list and writes another; the rows are parts of those copies.
  plan.peak_bytes = plan.node_bytes;
  detail::add_to_peak(plan, counts.edges, 2 * (2 * sizeof(node_id) + kinds_width));
  detail::add_sort_to_peak(plan, counts.edges, kinds_width);
  return plan;
}

/// For a `fact_graph` with the same template arguments.
template <class NodeKind = node_kind, class EdgeKind = edge_kind, class Layout = layout<>>
[[nodiscard]] resident_plan plan_facts(const fact_counts& counts, pack_options options = {}) {
  const resident_plan rows =
      plan_graph<Layout>({counts.nodes, counts.edges}, {.reverse = options.reverse});
  resident_plan plan =
      detail::sum_parts(rows.node_bytes + counts.nodes * sizeof(fact_node<NodeKind>),
                        rows.edge_bytes, counts.payload_bytes);
  // The ids are sorted in four columns, and then the edges in two copies of three.
  constexpr unsigned kinds_width = detail::max<unsigned>(sizeof(typename Layout::kinds_type), 4);
  constexpr unsigned sorting_node = 4 * sizeof(std::uint32_t);
  constexpr unsigned sorting_edge = 2 * (2 * sizeof(node_id) + kinds_width);
  const bool nodes_take_more = counts.nodes * sorting_node / sorting_edge >= counts.edges;
  plan.peak_bytes -= plan.edge_bytes;
  detail::add_to_peak(plan, nodes_take_more ? counts.nodes : counts.edges,
                      nodes_take_more ? sorting_node : sorting_edge);
  detail::add_sort_to_peak(plan, detail::max(counts.nodes, counts.edges), kinds_width);
  if (counts.from_host) {
    detail::add_to_peak(plan, counts.nodes, sizeof(fact_node<NodeKind>));
    detail::add_to_peak(plan, counts.edges, sizeof(fact_edge<EdgeKind>));
  }
  return plan;
}

}  // namespace vyre::graph
