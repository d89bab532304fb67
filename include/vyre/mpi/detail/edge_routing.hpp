// Which rank owns a node, and the bringing of each edge to the owners of its ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/mpi/detail/peers.hpp>
#include <vyre/mpi/host_edges.hpp>

namespace vyre::mpi::detail {

struct partition {
  graph::node_id nodes = 0;
  graph::node_id stride = 1;

  static partition of(graph::node_id nodes, int ranks) {
    return {nodes, max(ceil_div(nodes, static_cast<std::uint32_t>(ranks)), 1U)};
  }

  [[nodiscard]] std::uint32_t owner_of(graph::node_id node) const { return node / stride; }
  [[nodiscard]] std::uint32_t place_of(graph::node_id node) const { return node % stride; }

  [[nodiscard]] node_block block_of(int rank) const {
    const auto first =
        static_cast<std::uint32_t>(min<std::uint64_t>(std::uint64_t{stride} * rank, nodes));
    return {first, min(stride, nodes - first)};
  }
};

template <class Backend, class Layout>
void require_valid(const Backend& backend, const host_edges<Layout>& edges, graph::node_id nodes) {
  require_on_host(backend, edges.sources, "sources");
  require_on_host(backend, edges.targets, "targets");
  require_on_host(backend, edges.kinds, "kinds");
  const std::size_t count = edges.sources.size();
  if (edges.targets.size() != count || (!edges.kinds.empty() && edges.kinds.size() != count)) {
    throw error{errc::invalid_argument, "the edges", "their arrays differ in size",
                "give each of them " + std::to_string(count) + " elements, as the sources have"};
  }
  for (std::size_t edge = 0; edge < count; ++edge) {
    if (edges.sources[edge] >= nodes)
      graph::detail::throw_no_such_node("sources", edge, edges.sources[edge], nodes);
    if (edges.targets[edge] >= nodes)
      graph::detail::throw_no_such_node("targets", edge, edges.targets[edge], nodes);
  }
}

/// Collective: sends one column of the edges, whose values are `value_of(edge)`, to the owners of
/// their sources, and if `to_targets` of their targets too. Columns arrive in the same order.
template <class Layout, class ValueOf>
auto route_column(const peers& ranks, partition owners, const host_edges<Layout>& edges,
                  bool to_targets, const ValueOf& value_of) {
  std::vector<std::vector<decltype(value_of(0))>> outgoing(ranks.size());
  for (std::size_t edge = 0; edge < edges.sources.size(); ++edge) {
    const std::uint32_t first = owners.owner_of(edges.sources[edge]);
    const std::uint32_t second = to_targets ? owners.owner_of(edges.targets[edge]) : first;
    outgoing[first].push_back(value_of(edge));
    if (second != first) outgoing[second].push_back(value_of(edge));
  }
  return ranks.exchange(outgoing);
}

}  // namespace vyre::mpi::detail
