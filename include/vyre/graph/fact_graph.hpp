// One resident graph for a compiler's tokens and facts: nodes with sparse ids and ranges in a
// shared payload slab, and typed edges. Packing sorts, so it needs the backend's bulk header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/graph/detail/build/pack_facts.hpp>
#include <vyre/graph/facts.hpp>
#include <vyre/graph/path_query.hpp>

namespace vyre::graph {

/// The names of `edge_kind` in a `path_query`.
inline constexpr named_kind named_edge_kinds[] = {
    {"token_flow", mask_of(edge_kind::token_flow)},
    {"macro_expansion", mask_of(edge_kind::macro_expansion)},
    {"semantic_fact", mask_of(edge_kind::semantic_fact)},
    {"fact_dependency", mask_of(edge_kind::fact_dependency)},
    {"diagnostic_provenance", mask_of(edge_kind::diagnostic_provenance)}};

/// A host copy of a fact graph's nodes, to name the sources of queries and to read their results.
template <class NodeKind = node_kind>
class fact_directory {
 public:
  /// Synchronises once.
  template <backend Backend, class Layout>
  fact_directory(const Backend& backend, const fact_view<NodeKind, Layout>& facts)
      : nodes_{to_host(backend, facts.nodes)} {}

  /// By index, and so by ascending id.
  [[nodiscard]] span<const fact_node<NodeKind>> nodes() const { return nodes_; }

  /// The index of the node with this id, or `no_node`.
  [[nodiscard]] node_id find(std::uint64_t id) const { return detail::find_id(nodes(), id); }

  /// As `find`, but an unknown id is errc::invalid_argument.
  [[nodiscard]] node_id index_of(std::uint64_t id) const {
    const node_id index = find(id);
    if (index != no_node) return index;
    throw error{errc::invalid_argument, "fact_directory",
                "no node has the id " + std::to_string(id), "use an id that was packed"};
  }

 private:
  std::vector<fact_node<NodeKind>> nodes_;
};

/// Move-only. Nodes are sorted by id, rows by target and then kind, and an edge that repeats the
/// ends and the kind of another is dropped, so the order of the lists does not matter.
template <class NodeKind = node_kind, class EdgeKind = edge_kind, class Layout = layout<>>
class fact_graph {
 public:
  using list = fact_list<NodeKind, EdgeKind>;

  /// A graph of no nodes.
  fact_graph() = default;

  /// Refuses a repeated id, an unknown end, a payload past the slab and a kind that the layout has
  /// no bit for. Synchronises up to five times, and does not refer to `facts` afterwards.
  template <backend Backend>
  [[nodiscard]] static fact_graph from_device(const Backend& backend, const list& facts,
                                              pack_options options = {}) {
    detail::require_counts_fit<Layout>(facts.nodes.size(), facts.edges.size());
    detail::require_on_device(backend, facts.nodes, "nodes");
    detail::require_on_device(backend, facts.edges, "edges");
    detail::require_on_device(backend, facts.payload, "payload");
    buffer<std::byte> payload{backend, facts.payload.size()};
    backend.copy_on_device(facts.payload, payload.view());
    return {backend, facts, std::move(payload), options};
  }

  /// Uploads the three arrays, and packs them on the device.
  template <backend Backend>
  [[nodiscard]] static fact_graph from_host(const Backend& backend, const list& facts,
                                            pack_options options = {}) {
    detail::require_counts_fit<Layout>(facts.nodes.size(), facts.edges.size());
    const auto nodes = to_device(backend, facts.nodes);
    const auto edges = to_device(backend, facts.edges);
    return {backend, {nodes, edges}, to_device(backend, facts.payload), options};
  }

  /// It stays valid when this object is moved, until the new owner is destroyed or assigned to.
  [[nodiscard]] fact_view<NodeKind, Layout> view() const {
    return {{forward_.view(), reverse_.view()}, nodes_, payload_};
  }

 private:
  template <class Backend>
  fact_graph(const Backend& backend, const list& facts, buffer<std::byte> payload,
             pack_options options)
      : payload_{std::move(payload)} {
    const trace_range range = backend.trace("vyre::graph::fact_graph");
    bulk primitives{backend};
    nodes_ = detail::pack_nodes(backend, primitives, facts.nodes, payload_.size());
    auto edges = detail::pack_edges<Layout>(backend, primitives, view().nodes, facts.edges);
    if (options.reverse) {
      reverse_ = detail::compress(backend, detail::transpose(backend, primitives, edges.view()));
    }
    forward_ = detail::compress(backend, std::move(edges));
    backend.synchronize();
  }

  buffer<fact_node<NodeKind>> nodes_;
  buffer<std::byte> payload_;
  detail::rows<Layout> forward_;
  detail::rows<Layout> reverse_;
};

}  // namespace vyre::graph
