// DAG extraction: terms for the roots that cost little when each class is paid for once. The least
// such cost is NP-hard to find, so this anneals, in many chains that start from the least trees.
#pragma once

#include <concepts>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/egraph/dag_options.hpp>
#include <vyre/egraph/detail/annealing/search.hpp>
#include <vyre/egraph/detail/annealing/start.hpp>
#include <vyre/egraph/extract.hpp>

namespace vyre::egraph {

/// As `extract`, but it lowers `dag_cost`, which is never above `extract`'s and is
/// not proved least. Classes outside `dag` keep `extract`'s rows. `costs` and `tree_cost` are those
/// of the chosen terms, and are infinite if they overflow. Copies the e-graph to the host, to
/// shrink it, and synchronises twice in each stage.
template <class Policy = void, backend Backend,
          std::invocable<const image_view&, row_id> Cost = node_count>
[[nodiscard]] extraction extract_dag(const Backend& backend, const image_view& graph,
                                     span<const class_id> roots, const Cost& cost = {},
                                     const dag_options& options = {}) {
  const trace_range range = backend.trace("vyre::egraph::extract_dag");
  const detail::row_costs own = detail::checked_costs(backend, graph, roots, cost);
  namespace annealing = detail::annealing;
  const annealing::host_graph copy = annealing::fetch_graph(backend, graph, roots, own.costs);
  annealing::host_terms best =
      annealing::starting_trees<detail::policy_or_default<Policy, Backend>>(backend, graph, roots,
                                                                            own, copy);
  if (!roots.empty()) best = annealing::improve(backend, copy, std::move(best), options);
  return {to_device(backend, best.costs), to_device(backend, best.rows),
          to_device(backend, best.dag), best.tree_cost, best.dag_cost};
}

/// The same with each row's own cost in device memory.
template <class Policy = void, backend Backend>
[[nodiscard]] extraction extract_dag(const Backend& backend, const image_view& graph,
                                     span<const class_id> roots, span<const double> costs,
                                     const dag_options& options = {}) {
  detail::require_array(backend, costs, graph.rows(), "costs");
  return extract_dag<Policy>(backend, graph, roots, detail::listed_costs{costs.data()}, options);
}

}  // namespace vyre::egraph
