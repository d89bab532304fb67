#include <vyre/core/detail/arguments.hpp>
#include <vyre/runtime/egraph.hpp>

#include "egraph_calls.hpp"

namespace vyre::egraph {

using vyre::detail::calls_for;
using vyre::detail::egraph_calls;

loaded_image load(const any_backend& backend, const node_list& nodes) {
  return calls_for<egraph_calls>(backend)->load(nodes);
}

closed_image close(const any_backend& backend, const image_view& graph,
                   span<const class_pair> unions) {
  return calls_for<egraph_calls>(backend)->close(graph, unions);
}

saturation_result saturate(const any_backend& backend, const image_view& graph,
                           span<const rewrite> rewrites, const saturation_options& options) {
  return calls_for<egraph_calls>(backend)->saturate(graph, rewrites, options);
}

extraction extract(const any_backend& backend, const image_view& graph,
                   span<const class_id> roots) {
  return calls_for<egraph_calls>(backend)->extract(graph, roots);
}

extraction extract(const any_backend& backend, const image_view& graph, span<const class_id> roots,
                   span<const double> costs) {
  return calls_for<egraph_calls>(backend)->extract(graph, roots, costs);
}

extraction extract(const any_backend& backend, const loaded_image& loaded,
                   span<const class_id> roots, span<const double> costs) {
  vyre::detail::require_array(backend, costs, loaded.nodes.size(), "costs");
  return calls_for<egraph_calls>(backend)->extract(
      loaded.graph.view(), roots,
      vyre::detail::loaded_node_cost{costs.data(), loaded.nodes.data()});
}

buffer<double> gather(const any_backend& backend, const buffer<double>& values,
                      const buffer<std::uint32_t>& ids) {
  return calls_for<egraph_calls>(backend)->gather(values.data(), ids);
}

buffer<std::uint32_t> gather(const any_backend& backend, const buffer<std::uint32_t>& values,
                             const buffer<std::uint32_t>& ids) {
  return calls_for<egraph_calls>(backend)->gather(values.data(), ids);
}

}  // namespace vyre::egraph

namespace vyre::io {

using vyre::detail::calls_for;
using vyre::detail::egraph_calls;

egraph::loaded_image load_egraph(const any_backend& backend, const host_egraph& graph) {
  return calls_for<egraph_calls>(backend)->load(graph);
}

host_egraph fetch_terms(const any_backend& backend, const egraph::image_view& image,
                        const egraph::extraction& best, std::span<const egraph::class_id> roots) {
  return calls_for<egraph_calls>(backend)->fetch_terms(image, best, roots);
}

}  // namespace vyre::io
