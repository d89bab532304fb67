// From the chains' choice of rows to terms, with their costs added up as `extract` adds them.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/egraph/detail/annealing/problem.hpp>
#include <vyre/egraph/detail/extraction/passes.hpp>

#include "egraph/dag_graph.hpp"

namespace vyre::egraph::detail::annealing {
namespace {

/// As `sum_in_order`.
double total_of(std::vector<double> values) {
  while (values.size() > 1) {
    std::vector<double> sums(ceil_div(values.size(), sum_runs::run_length));
    const sum_runs level{values.data(), nullptr, nullptr, values.size(), sums.data()};
    for (std::uint64_t run = 0; run < sums.size(); ++run) level(run);
    values = std::move(sums);
  }
  return values.empty() ? 0 : values[0];
}

}  // namespace

host_terms restore(const host_graph& graph, const host_terms& trees, const problem& reduced,
                   span<const class_state> states) {
  std::vector<row_id> chosen = reduced.fixed_rows;
  for (class_id id = 0; id < reduced.classes.size(); ++id)
    chosen[reduced.class_origins[id]] = reduced.row_origins[states[id].row];
  return repriced(graph, trees, chosen);
}

host_terms repriced(const host_graph& graph, const host_terms& trees, span<const row_id> chosen) {
  const std::size_t classes = trees.rows.size();
  host_terms terms = trees;
  terms.dag = post_order(classes, graph.roots, [&](class_id id) {
    terms.rows[id] = chosen[id];
    return graph.children_of(chosen[id]);
  });

  std::vector<class_id> with_terms;
  for (class_id id = 0; id < classes; ++id) {
    if (terms.rows[id] != none) with_terms.push_back(id);
  }
  const auto children_of = [&](class_id id) { return graph.children_of(terms.rows[id]); };
  const bool is_signed = graph.is_signed();
  std::vector<std::uint32_t> heights(classes);
  for (const class_id id : post_order(classes, with_terms, children_of)) {
    double sum = graph.costs[terms.rows[id]];
    for (const class_id child : children_of(id)) {
      sum = is_signed ? add_rounding_up(sum, terms.costs[child]) : sum + terms.costs[child];
      heights[id] = std::max(heights[id], heights[child] + 1);
    }
    terms.costs[id] = sum;
  }
  std::sort(terms.dag.begin(), terms.dag.end(), [&](class_id one, class_id other) {
    return std::pair{heights[one], one} < std::pair{heights[other], other};
  });

  std::vector<double> of_roots;
  std::vector<double> of_rows;
  of_roots.reserve(graph.roots.size());
  of_rows.reserve(terms.dag.size());
  for (const class_id root : graph.roots) of_roots.push_back(terms.costs[root]);
  for (const class_id id : terms.dag) of_rows.push_back(graph.costs[terms.rows[id]]);
  terms.tree_cost = total_of(std::move(of_roots));
  terms.dag_cost = total_of(std::move(of_rows));
  return terms;
}

}  // namespace vyre::egraph::detail::annealing
