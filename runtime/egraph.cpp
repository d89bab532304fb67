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

closed_image extend(const any_backend& backend, const image_view& graph, const node_list& nodes,
                    span<const class_pair> unions, history* past) {
  return calls_for<egraph_calls>(backend)->extend(graph, nodes, unions, past);
}

saturation_result saturate(const any_backend& backend, const image_view& graph,
                           span<const rewrite> rewrites, const saturation_options& options) {
  name_table unused;
  return saturate(backend, graph, ruleset{{rewrites.begin(), rewrites.end()}}, unused, options);
}

saturation_result saturate(const any_backend& backend, const image_view& graph,
                           const ruleset& rules, name_table& operators,
                           const saturation_options& options) {
  return calls_for<egraph_calls>(backend)->saturate(graph, rules, operators, options);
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
  const auto calls = calls_for<egraph_calls>(backend);
  return calls->extract(loaded.graph.view(), roots, calls->gather(costs.data(), loaded.nodes));
}

extraction extract_dag(const any_backend& backend, const image_view& graph,
                       span<const class_id> roots, span<const double> costs,
                       const dag_options& options) {
  return calls_for<egraph_calls>(backend)->extract_dag(graph, roots, costs, options);
}

buffer<double> gather(const any_backend& backend, const buffer<double>& values,
                      span<const std::uint32_t> ids) {
  return calls_for<egraph_calls>(backend)->gather(values.data(), ids);
}

buffer<std::uint32_t> gather(const any_backend& backend, const buffer<std::uint32_t>& values,
                             span<const std::uint32_t> ids) {
  return calls_for<egraph_calls>(backend)->gather(values.data(), ids);
}

}  // namespace vyre::egraph

namespace vyre::io {

using vyre::detail::calls_for;
using vyre::detail::egraph_calls;

egraph::loaded_image load_egraph(const any_backend& backend, const host_egraph& graph) {
  return egraph::load(backend, detail::resident_nodes{backend, graph, 0}.view());
}

egraph::closed_image extend_egraph(const any_backend& backend, const egraph::image_view& image,
                                   const host_egraph& more,
                                   std::span<const egraph::class_pair> unions,
                                   egraph::history* past) {
  const detail::resident_nodes nodes{backend, more, image.class_count(), unions};
  return egraph::extend(backend, image, nodes.view(), nodes.unions(), past);
}

host_egraph fetch_terms(const any_backend& backend, const egraph::image_view& image,
                        const egraph::extraction& best, std::span<const egraph::class_id> roots) {
  return calls_for<egraph_calls>(backend)->fetch_terms(image, best, roots);
}

}  // namespace vyre::io
