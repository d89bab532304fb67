// The owner of a graph in device memory. Building one sorts, so the file that does it also includes
// its backend's bulk header, such as <vyre/backends/cpu_bulk.hpp>.
#pragma once

#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/graph/detail/build/checks.hpp>
#include <vyre/graph/detail/build/rows.hpp>
#include <vyre/graph/edge_list.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::graph {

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
