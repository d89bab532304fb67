// The owner of a graph in device memory. Building one sorts, so the file that does it also includes
// its backend's bulk header, such as <vyre/backends/cpu_bulk.hpp>.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/graph/detail/build/inspection.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/edge_list.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/ranks.hpp>

namespace vyre::graph {
namespace detail {

/// The checksum is 0 if the list is its own transpose.
template <class Layout>
struct check_edges {
  edge_list<Layout> edges;
  bool symmetric;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge, findings& found) const {
    const node_id source = edges.sources[edge];
    const node_id target = edges.targets[edge];
    found.require(source < edges.nodes && target < edges.nodes, edge);
    if (!symmetric) return;
    const std::uint64_t kinds = edges.kinds.empty() ? 1 : edges.kinds[edge];
    found.checksum += edge_hash(source, target, kinds) - edge_hash(target, source, kinds);
  }
};

template <class Backend, class Layout>
void require_valid(const Backend& backend, const edge_list<Layout>& edges, bool symmetric) {
  const std::uint64_t count = edges.sources.size();
  require_counts_fit<Layout>(edges.nodes, count);
  require_array(backend, edges.sources, count, "sources");
  require_array(backend, edges.targets, count, "targets");
  if (!edges.kinds.empty()) require_array(backend, edges.kinds, count, "kinds");

  const findings found = inspect(backend, count, check_edges<Layout>{edges, symmetric});
  if (found.any_bad()) {
    const std::uint64_t edge = found.first_bad;
    const node_id source = read_element(backend, edges.sources.data() + edge);
    if (source >= edges.nodes) throw_no_such_node("sources", edge, source, edges.nodes);
    throw_no_such_node("targets", edge, read_element(backend, edges.targets.data() + edge),
                       edges.nodes);
  }
  if (found.checksum != 0) {
    throw error{errc::invalid_argument, "symmetric",
                "some edge is not listed as often the other way with the same kinds",
                "list every edge both ways, or leave the option off"};
  }
}

}  // namespace detail

/// Move-only. Its type names no backend, and any number of threads may query it at once.
template <class Layout = layout<>>
class resident_graph {
 public:
  /// A graph of no nodes.
  resident_graph() = default;

  /// Each row is sorted by the node at the other end, and repeated edges keep the order of the
  /// list. Synchronises twice, and does not refer to `edges` afterwards.
  template <backend Backend>
  resident_graph(const Backend& backend, const edge_list<Layout>& edges, build_options options = {})
      : symmetric_{options.symmetric} {
    const trace_range range = backend.trace("vyre::graph::resident_graph");
    detail::require_valid(backend, edges, options.symmetric);
    bulk primitives{backend};
    // The second sort keeps the order of the first within each row, and so does the third.
    detail::edge_columns<Layout> forward = detail::transpose(backend, primitives, edges);
    forward = detail::transpose(backend, primitives, forward.view());
    if (options.reverse && !options.symmetric) {
      reverse_ = detail::compress(backend, detail::transpose(backend, primitives, forward.view()));
    }
    forward_ = detail::compress(backend, std::move(forward));
    backend.synchronize();
  }

  /// Adds a reverse to the caller's own rows, which must outlive the result and must have passed
  /// `checked_view`. Its rows are sorted as above. Does not synchronise.
  template <backend Backend>
  [[nodiscard]] static resident_graph with_reverse(const Backend& backend,
                                                   const graph_view<Layout>& graph) {
    const trace_range range = backend.trace("vyre::graph::resident_graph::with_reverse");
    resident_graph result;
    if (graph.forward.offsets.empty()) return result;
    buffer<node_id> sources{backend, graph.edges()};
    detail::write_ranks(backend, detail::sources_of_edges(graph.forward.offsets, graph.edges()),
                        sources.data());
    const edge_list<Layout> edges{graph.nodes(), sources, graph.forward.targets,
                                  graph.forward.kinds};
    bulk primitives{backend};
    result.reverse_ = detail::compress(backend, detail::transpose(backend, primitives, edges));
    result.borrowed_ = graph.forward;
    return result;
  }

  /// It stays valid when this object is moved, until the new owner is destroyed or assigned to.
  [[nodiscard]] graph_view<Layout> view() const {
    const adjacency<Layout> forward = forward_.offsets.empty() ? borrowed_ : forward_.view();
    return {forward, symmetric_ ? forward : reverse_.view()};
  }

 private:
  detail::rows<Layout> forward_;
  detail::rows<Layout> reverse_;
  adjacency<Layout> borrowed_;
  bool symmetric_ = false;
};

}  // namespace vyre::graph
