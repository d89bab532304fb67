#include <vyre/runtime/extract_dag.hpp>

#include <vyre/runtime/egraph.hpp>

#include "extract_dag_calls.hpp"

namespace vyre::egraph {

extraction extract_dag(const any_backend& backend, const image_view& graph,
                       span<const class_id> roots, span<const double> costs,
                       const dag_options& options) {
  const trace_range range = backend.trace("vyre::egraph::extract_dag");
  return detail::calls_for<detail::extract_dag_calls>(backend)->improve(
      graph, roots, costs, extract(backend, graph, roots, costs), options);
}

}  // namespace vyre::egraph
