// What a DAG extraction starts from, on the host: the e-graph, and a first choice of rows.
#pragma once

#include <cmath>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/detail/annealing/problem.hpp>
#include <vyre/egraph/extract.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::egraph::detail::annealing {

template <class Backend>
host_graph fetch_graph(const Backend& backend, const image_view& graph, span<const class_id> roots,
                       span<const double> costs) {
  return {to_host(backend, graph.class_offsets),
          to_host(backend, graph.child_offsets),
          to_host(backend, graph.child_counts),
          to_host(backend, graph.children),
          to_host(backend, costs),
          to_host(backend, roots)};
}

/// Makes every term that has a finite cost free, so that the lowest wins.
struct flatten_costs {
  const double* costs;
  double* flat;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    flat[row] = costs[row] < infinite_cost ? 0 : infinite_cost;
  }
};

/// The least trees or, if their costs overflow, the lowest: a DAG's cost may still be small.
template <class Policy, class Backend>
host_terms starting_trees(const Backend& backend, const image_view& graph,
                          span<const class_id> roots, const row_costs& own,
                          const host_graph& copy) {
  const auto trees_under = [&](const double* costs, bool is_signed) {
    const extraction found = extract_priced<Policy>(backend, graph, roots, costs, is_signed);
    return host_terms{to_host(backend, found.costs), to_host(backend, found.rows),
                      to_host(backend, found.dag), found.tree_cost, found.dag_cost};
  };
  try {
    return trees_under(own.costs.data(), own.is_signed);
  } catch (const error& failure) {
    if (failure.code() != errc::overflow) throw;
    buffer<double> flat{backend, graph.rows()};
    for_each_index(backend, flat.size(), flatten_costs{own.costs.data(), flat.data()});
    const host_terms lowest = trees_under(flat.data(), /*is_signed=*/false);
    host_terms priced = repriced(copy, lowest, lowest.rows);
    if (!std::isfinite(priced.dag_cost)) throw;
    return priced;
  }
}

}  // namespace vyre::egraph::detail::annealing
