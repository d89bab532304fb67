// Compressed rows from a list of edges, by stable sorts on one end. Ends and kinds are sorted as
// separate columns, so nothing is packed or gathered, and the default layout instantiates one sort.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/graph/edge_list.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::graph::detail {

/// The rank of an edge is the node that it leaves. `offsets` is not empty.
template <class Offset>
ranks<Offset> sources_of_edges(span<const Offset> offsets, std::uint64_t edges) {
  return {offsets.subspan(1), edges, 1};
}

/// The owner of an `adjacency`.
template <class Layout>
struct rows {
  buffer<typename Layout::offset_type> offsets;
  buffer<node_id> targets;
  buffer<typename Layout::kinds_type> kinds;

  [[nodiscard]] adjacency<Layout> view() const { return {offsets, targets, kinds}; }
};

/// The owner of an `edge_list`.
template <class Layout>
struct edge_columns {
  std::uint64_t nodes;
  buffer<node_id> sources;
  buffer<node_id> targets;
  buffer<typename Layout::kinds_type> kinds;

  template <class Backend>
  edge_columns(const Backend& backend, std::uint64_t node_count, std::uint64_t edges,
               bool has_kinds)
      : nodes{node_count},
        sources{backend, edges},
        targets{backend, edges},
        kinds{backend, has_kinds ? edges : 0} {}

  [[nodiscard]] edge_list<Layout> view() const { return {nodes, sources, targets, kinds}; }
};

/// Turns each edge round, and sorts the edges by their new source. Ties keep their order.
template <class Backend, class Layout>
edge_columns<Layout> transpose(const Backend& backend, bulk<Backend>& primitives,
                               const edge_list<Layout>& edges) {
  const unsigned bits = key_bits_for(max<std::uint64_t>(edges.nodes, 1) - 1);
  edge_columns<Layout> turned{backend, edges.nodes, edges.targets.size(), !edges.kinds.empty()};
  primitives.sort_by_key(edges.targets, edges.sources, turned.sources.view(), turned.targets.view(),
                         bits);
  if (!edges.kinds.empty()) {
    primitives.sort_by_key(edges.targets, edges.kinds, turned.sources.view(), turned.kinds.view(),
                           bits);
  }
  return turned;
}

/// The edges are sorted by their source.
template <class Backend, class Layout>
rows<Layout> compress(const Backend& backend, edge_columns<Layout> edges) {
  rows<Layout> result{{backend, edges.nodes + 1}, std::move(edges.targets), std::move(edges.kinds)};
  write_ranks(backend, ranks<node_id>{edges.sources, edges.nodes + 1, 0}, result.offsets.data());
  return result;
}

}  // namespace vyre::graph::detail
