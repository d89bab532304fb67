// Admits the caller's own compressed rows, without a copy. Traversals trust a view, so this is
// where a bad offset or target becomes an error and not a fault on the device.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/graph/detail/build/checks.hpp>
#include <vyre/graph/view.hpp>

namespace vyre::graph {

/// Returns `graph` if traversals can trust it, and otherwise throws an error that names the array
/// and the first bad index. Rows may be in any order. The reverse, if there is one, is held against
/// the forward edges by a 64-bit checksum. Synchronises twice for each direction.
template <backend Backend, class Layout = layout<>>
[[nodiscard]] graph_view<Layout> checked_view(const Backend& backend,
                                              const graph_view<Layout>& graph) {
  const trace_range range = backend.trace("vyre::graph::checked_view");
  const std::uint64_t forward = detail::require_rows(backend, graph.forward, graph.edges(), false);
  const char* const remedy = "leave it empty, and call resident_graph::with_reverse";
  if (graph.has_reverse() && graph.reverse.offsets.size() != graph.forward.offsets.size()) {
    throw error{errc::invalid_argument, "reverse.offsets",
                "it has " + std::to_string(graph.reverse.offsets.size()) +
                    " elements, and forward.offsets has " +
                    std::to_string(graph.forward.offsets.size()),
                "give both an offset for each node, and one more"};
  }
  if (graph.has_reverse() && graph.reverse.kinds.empty() != graph.forward.kinds.empty()) {
    throw error{errc::invalid_argument, "reverse", "only one direction has kinds", remedy};
  }
  const std::uint64_t reverse = detail::require_rows(backend, graph.reverse, graph.edges(), true);
  if (graph.has_reverse() && reverse != forward) {
    throw error{errc::invalid_argument, "reverse",
                "its edges and kinds are not those of forward, turned round", remedy};
  }
  return graph;
}

}  // namespace vyre::graph
