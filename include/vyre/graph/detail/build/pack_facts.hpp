// Packs a token/fact graph. Nodes are checked and sorted by id. Edges get indices for their ids,
// are sorted by source, target and kind, and the first of each run of equal ones is kept.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/facts.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/inspect.hpp>
#include <vyre/parallel/prefix_sum.hpp>

namespace vyre::graph::detail {

/// Also lists the low halves of the ids, and the nodes' places in the list.
template <class Kind>
struct check_payloads {
  const fact_node<Kind>* nodes;
  std::uint64_t slab_bytes;
  std::uint32_t* halves;
  std::uint32_t* places;

  VYRE_HOST_DEVICE void operator()(std::uint64_t place, inspection& found) const {
    const fact_node<Kind> node = nodes[place];
    found.require(
        node.payload_offset <= slab_bytes && node.payload_bytes <= slab_bytes - node.payload_offset,
        place);
    halves[place] = static_cast<std::uint32_t>(node.id);
    places[place] = static_cast<std::uint32_t>(place);
  }
};

template <class Kind>
struct gather_high_halves {
  const fact_node<Kind>* nodes;
  const std::uint32_t* places;
  std::uint32_t* halves;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    halves[index] = static_cast<std::uint32_t>(nodes[places[index]].id >> 32U);
  }
};

template <class Kind>
struct gather_distinct_nodes {
  const fact_node<Kind>* nodes;
  const std::uint32_t* places;
  fact_node<Kind>* sorted;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    sorted[index] = nodes[places[index]];
    found.require(index == 0 || nodes[places[index - 1]].id != sorted[index].id, index);
  }
};

template <class Backend, class Kind>
buffer<fact_node<Kind>> pack_nodes(const Backend& backend, bulk<Backend>& primitives,
                                   span<const fact_node<Kind>> nodes, std::uint64_t slab_bytes) {
  const std::uint64_t count = nodes.size();
  buffer<std::uint32_t> halves{backend, count};
  buffer<std::uint32_t> places{backend, count};
  const inspection outside = inspect(
      backend, count, check_payloads<Kind>{nodes.data(), slab_bytes, halves.data(), places.data()});
  if (outside.any_bad()) {
    const fact_node<Kind> node = read_element(backend, nodes.data() + outside.first_bad);
    throw error{errc::invalid_argument, element_name("nodes", outside.first_bad),
                "the payload of id " + std::to_string(node.id) + ", " +
                    std::to_string(node.payload_bytes) + " bytes at " +
                    std::to_string(node.payload_offset) + ", ends past the slab's " +
                    std::to_string(slab_bytes) + " bytes",
                "correct the range, or pass the whole slab"}
        .at_item(outside.first_bad);
  }

  // Half an id at a time, since a sort of 64-bit keys would be one more to compile.
  buffer<std::uint32_t> sorted_halves{backend, count};
  buffer<std::uint32_t> by_low_half{backend, count};
  primitives.sort_by_key(halves, places, sorted_halves.view(), by_low_half.view());
  for_each_index(backend, count,
                 gather_high_halves<Kind>{nodes.data(), by_low_half.data(), halves.data()});
  primitives.sort_by_key(halves, by_low_half, sorted_halves.view(), places.view());

  buffer<fact_node<Kind>> sorted{backend, count};
  const inspection repeated = inspect(
      backend, count, gather_distinct_nodes<Kind>{nodes.data(), places.data(), sorted.data()});
  if (repeated.any_bad()) {
    const std::uint32_t first = read_element(backend, places.data() + repeated.first_bad - 1);
    const std::uint32_t second = read_element(backend, places.data() + repeated.first_bad);
    throw error{errc::invalid_argument, element_name("nodes", second),
                "the id " + std::to_string(read_element(backend, nodes.data() + second).id) +
                    " is also that of " + element_name("nodes", first),
                "give each node an id of its own"}
        .at_item(second);
  }
  return sorted;
}

/// Until the repeats are dropped, `kinds` holds each kind's number and not its mask.
using numbered_edges = edge_columns<layout<>>;

template <class NodeKind, class EdgeKind>
struct resolve_edges {
  span<const fact_node<NodeKind>> nodes;
  const fact_edge<EdgeKind>* edges;
  unsigned kind_bits;
  node_id* sources;
  node_id* targets;
  std::uint32_t* kinds;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const fact_edge<EdgeKind> edge = edges[index];
    sources[index] = find_id(nodes, edge.source);
    targets[index] = find_id(nodes, edge.target);
    kinds[index] = static_cast<std::uint32_t>(edge.kind);
    found.require(sources[index] != no_node && targets[index] != no_node &&
                      static_cast<std::uint64_t>(edge.kind) < kind_bits,
                  index);
  }
};

template <class Backend, class NodeKind, class EdgeKind>
numbered_edges resolve(const Backend& backend, span<const fact_node<NodeKind>> nodes,
                       span<const fact_edge<EdgeKind>> edges, unsigned kind_bits) {
  numbered_edges resolved{backend, nodes.size(), edges.size(), true};
  const inspection found = inspect(
      backend, edges.size(),
      resolve_edges<NodeKind, EdgeKind>{nodes, edges.data(), kind_bits, resolved.sources.data(),
                                        resolved.targets.data(), resolved.kinds.data()});
  if (!found.any_bad()) return resolved;

  const std::uint64_t index = found.first_bad;
  const std::string place = element_name("edges", index);
  const fact_edge<EdgeKind> edge = read_element(backend, edges.data() + index);
  const auto kind = static_cast<std::uint64_t>(edge.kind);
  if (kind >= kind_bits) throw kind_past_mask(place, kind, kind_bits).at_item(index);
  const bool has_source = read_element(backend, resolved.sources.data() + index) != no_node;
  throw error{errc::invalid_argument, place + (has_source ? ".target" : ".source"),
              "no node has the id " + std::to_string(has_source ? edge.target : edge.source),
              "add the node, or leave the edge out"}
      .at_item(index);
}

template <class Backend>
numbered_edges sort_by_kind(const Backend& backend, bulk<Backend>& primitives,
                            const numbered_edges& edges, unsigned kind_bits) {
  numbered_edges sorted{backend, edges.nodes, edges.kinds.size(), true};
  const unsigned bits = key_bits_for(kind_bits - 1);
  primitives.sort_by_key(edges.kinds, edges.sources, sorted.kinds.view(), sorted.sources.view(),
                         bits);
  primitives.sort_by_key(edges.kinds, edges.targets, sorted.kinds.view(), sorted.targets.view(),
                         bits);
  return sorted;
}

/// As an inspection, counts the distinct edges of a sorted list.
struct first_of_its_run {
  edge_list<> sorted;

  VYRE_HOST_DEVICE bool operator()(std::uint64_t edge) const {
    return edge == 0 || sorted.sources[edge] != sorted.sources[edge - 1] ||
           sorted.targets[edge] != sorted.targets[edge - 1] ||
           sorted.kinds[edge] != sorted.kinds[edge - 1];
  }

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge, inspection& found) const {
    found.sum += (*this)(edge) ? 1 : 0;
  }
};

template <class Kinds>
struct keep_distinct_edges {
  first_of_its_run is_first;
  prefix_sum places;
  node_id* sources;
  node_id* targets;
  Kinds* masks;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    if (step == 0) {
      places.reduce(ctx, is_first);
      return true;
    }
    places.distribute(ctx, is_first, [&](std::uint64_t edge, std::uint64_t place) {
      if (!is_first(edge)) return;
      sources[place] = is_first.sorted.sources[edge];
      targets[place] = is_first.sorted.targets[edge];
      masks[place] = static_cast<Kinds>(std::uint64_t{1} << is_first.sorted.kinds[edge]);
    });
    return false;
  }
};

template <class Layout, class Backend>
edge_columns<Layout> drop_repeats(const Backend& backend, const edge_list<>& sorted) {
  const std::uint64_t count = sorted.sources.size();
  const std::uint64_t distinct = inspect(backend, count, first_of_its_run{sorted}).sum;
  edge_columns<Layout> kept{backend, sorted.nodes, distinct, true};
  if (count == 0) return kept;
  const launch_config grid = striding_grid(backend, count);
  buffer<std::uint64_t> block_sums{backend, grid.blocks};
  backend.loop({grid.threads, block_team_shared_bytes, grid.blocks},
               keep_distinct_edges<typename Layout::kinds_type>{{sorted},
                                                                {count, block_sums.data()},
                                                                kept.sources.data(),
                                                                kept.targets.data(),
                                                                kept.kinds.data()});
  return kept;
}

template <class Layout, class Backend, class NodeKind, class EdgeKind>
edge_columns<Layout> pack_edges(const Backend& backend, bulk<Backend>& primitives,
                                span<const fact_node<NodeKind>> sorted_nodes,
                                span<const fact_edge<EdgeKind>> edges) {
  constexpr unsigned kind_bits = 8 * sizeof(typename Layout::kinds_type);
  numbered_edges list = resolve(backend, sorted_nodes, edges, kind_bits);
  list = sort_by_kind(backend, primitives, list, kind_bits);
  list = transpose(backend, primitives, list.view());
  list = transpose(backend, primitives, list.view());
  return drop_repeats<Layout>(backend, list.view());
}

}  // namespace vyre::graph::detail
