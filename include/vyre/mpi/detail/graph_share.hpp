// One rank's part of a graph, as an ordinary resident graph. Its nodes are the rank's own and the
// *ghosts*, which are the far ends of its edges. Their local ids keep the order of the global ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/errors.hpp>
#include <vyre/graph/resident_graph.hpp>
#include <vyre/mpi/detail/peers.hpp>
#include <vyre/mpi/host_edges.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::mpi::detail {

using graph::node_id;

/// Which rank owns a node.
struct partition {
  node_id nodes = 0;
  node_id stride = 1;

  static partition of(node_id nodes, int ranks) {
    return {nodes, max(ceil_div(nodes, static_cast<std::uint32_t>(ranks)), 1U)};
  }

  [[nodiscard]] std::uint32_t owner_of(node_id node) const { return node / stride; }
  [[nodiscard]] std::uint32_t place_of(node_id node) const { return node % stride; }

  [[nodiscard]] node_block block_of(int rank) const {
    const auto first =
        static_cast<std::uint32_t>(min<std::uint64_t>(std::uint64_t{stride} * rank, nodes));
    return {first, min(stride, nodes - first)};
  }
};

template <class Backend, class Layout>
void require_valid(const Backend& backend, const host_edges<Layout>& edges, node_id nodes) {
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

/// Adds the listed nodes to a set, or without a list those from `first` on.
struct mark_nodes {
  std::uint32_t* set;
  const node_id* list;
  node_id first;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const node_id node = list != nullptr ? list[index] : first + static_cast<node_id>(index);
    if ((relaxed::load(ctx, set + word_of(node)) & bit_of(node)) == 0)
      relaxed::set_bits(ctx, set + word_of(node), bit_of(node));
  }
};

struct count_members {
  const std::uint32_t* set;
  std::uint32_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t word) const {
    counts[word] = Context::popcount(set[word]);
  }
};

/// Replaces each node by the number of members below it.
struct renumber {
  const std::uint32_t* set;
  const std::uint32_t* members_before;
  node_id* nodes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    const node_id node = nodes[index];
    nodes[index] =
        members_before[word_of(node)] + Context::popcount(set[word_of(node)] & (bit_of(node) - 1));
  }
};

struct list_members {
  const std::uint32_t* set;
  const std::uint32_t* members_before;
  node_id* members;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t word) const {
    node_id* next = members + members_before[word];
    for (std::uint32_t bits = set[word]; bits != 0; bits &= bits - 1)
      *next++ = static_cast<node_id>(word) * bits_in_word + Context::countr_zero(bits);
  }
};

template <class Layout>
struct graph_share {
  partition owners;
  node_block own;
  node_id first_own = 0;       ///< The local id of `own.first`.
  bool has_incoming = false;   ///< Whether it holds the edges that enter its own nodes.
  buffer<node_id> global_ids;  ///< By local id.
  graph::resident_graph<Layout> local;

  /// Collective.
  template <class Backend>
  graph_share(const peers& ranks, const Backend& backend, const host_edges<Layout>& edges,
              bool reverse)
      : has_incoming{ranks.greatest(reverse) != 0} {
    const std::uint64_t nodes = ranks.greatest(edges.nodes);
    graph::detail::require_counts_fit<Layout>(nodes, 0);
    owners = partition::of(static_cast<node_id>(nodes), ranks.size());
    own = owners.block_of(ranks.rank());
    require_valid(backend, edges, owners.nodes);

    const auto upload = [&](const auto& value_of) {
      return to_device(backend, route_column(ranks, owners, edges, has_incoming, value_of));
    };
    using kinds_type = typename Layout::kinds_type;
    buffer<node_id> sources = upload([&](std::size_t edge) { return edges.sources[edge]; });
    buffer<node_id> targets = upload([&](std::size_t edge) { return edges.targets[edge]; });
    buffer<kinds_type> kinds;
    if (ranks.greatest(edges.kinds.size()) != 0) {
      kinds = upload([&](std::size_t edge) {
        return edges.kinds.empty() ? kinds_type{1} : edges.kinds[edge];
      });
    }
    number_locally(backend, sources, targets);
    local = {backend, graph::edge_list<Layout>{global_ids.size(), sources, targets, kinds}};
  }

 private:
  template <class Backend>
  void number_locally(const Backend& backend, span<node_id> sources, span<node_id> targets) {
    // With one word more, the prefix sums end in the total.
    const std::size_t words = std::size_t{word_of(owners.nodes)} + 2;
    auto set = filled<std::uint32_t>(backend, words, 0);
    buffer<std::uint32_t> before{backend, words};
    for_each_index(backend, own.size, mark_nodes{set.data(), nullptr, own.first});
    for_each_index(backend, sources.size(), mark_nodes{set.data(), sources.data(), 0});
    for_each_index(backend, targets.size(), mark_nodes{set.data(), targets.data(), 0});
    for_each_index(backend, words, count_members{set.data(), before.data()});
    bulk{backend}.exclusive_scan(before.view(), before.view());

    global_ids = {backend, to_host(backend, before.view().subspan(words - 1)).front()};
    for_each_index(backend, words, list_members{set.data(), before.data(), global_ids.data()});
    const auto localise = [&](span<node_id> nodes) {
      for_each_index(backend, nodes.size(), renumber{set.data(), before.data(), nodes.data()});
    };
    localise(sources);
    localise(targets);
    buffer<node_id> first = to_device(backend, span<const node_id>{&own.first, 1});
    localise(first);
    first_own = to_host(backend, first).front();
  }
};

}  // namespace vyre::mpi::detail
