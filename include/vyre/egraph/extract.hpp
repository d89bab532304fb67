// Extraction: the cheapest term of each class, and the roots' terms as one DAG. That sorts, so the
// file that does it also includes its backend's bulk header.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/extraction/choose_terms.hpp>
#include <vyre/egraph/detail/extraction/passes.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {

/// What `extract` gives. The arrays are in device memory.
struct extraction {
  /// For each class its least tree cost: infinity if it has no term, and minus infinity if a cycle
  /// makes its terms ever cheaper.
  buffer<double> costs;
  buffer<row_id> rows;   ///< For each class the chosen row, or `none` in those two cases.
  buffer<class_id> dag;  ///< The classes of the roots' terms, by height and then id.
  double tree_cost = 0;  ///< Summed over the roots, with repeats.
  double dag_cost = 0;   ///< The own costs of the rows chosen for `dag`.
};

/// The cost that makes a term's cost its number of nodes.
struct node_count {
  VYRE_HOST_DEVICE double operator()(const image_view& /*graph*/, row_id /*row*/) const {
    return 1;
  }
};

namespace detail {

struct row_costs {
  buffer<double> costs;
  bool is_signed;  ///< Whether any is negative.
};

/// Checks an extraction's arguments, and calls `cost` once for each row.
template <class Backend, class Cost>
row_costs checked_costs(const Backend& backend, const image_view& graph, span<const class_id> roots,
                        const Cost& cost) {
  require_columns(backend, graph);
  require_within(roots.size(), max_ids, "roots");
  require_on_device(backend, roots, "roots");
  buffer<double> costs{backend, graph.rows()};
  const inspection found = inspect(backend, max<std::uint64_t>(graph.rows(), roots.size()),
                                   take_costs<Cost>{graph, roots, cost, costs.data()});
  if (found.any_bad()) refuse_cost_or_root(graph, found.first_bad);
  return {std::move(costs), found.sum != 0};
}

template <class Policy, class Backend>
extraction extract_priced(const Backend& backend, const image_view& graph,
                          span<const class_id> roots, const double* own_costs, bool is_signed) {
  const std::uint64_t classes = graph.class_count();
  bulk primitives{backend};
  const chosen_terms chosen =
      choose_terms<Policy>(backend, primitives, graph, roots, own_costs, is_signed);
  extraction result{{backend, classes}, {backend, classes}, {}};
  buffer<std::uint64_t> keys{backend, classes};
  buffer<class_id> ids{backend, classes};
  const inspection found =
      inspect(backend, max<std::uint64_t>(classes, roots.size()),
              publish_classes{roots, chosen.least, chosen.choices.data(), chosen.marks.data(),
                              result.costs.data(), result.rows.data(), keys.data(), ids.data()});
  if (found.any_bad()) publish_classes::refuse(found.first_bad);
  if (roots.empty()) return result;

  buffer<std::uint64_t> sorted_keys{backend, classes};
  buffer<class_id> sorted{backend, classes};
  primitives.sort_by_key(keys, ids, sorted_keys.view(), sorted.view(), key_bits_for(classes));
  result.dag = {backend, found.sum};
  backend.copy_on_device(sorted.view().first(found.sum), result.dag.view());

  buffer<double> sums{backend, 2};
  sum_in_order(backend, {result.costs.data(), roots.data(), nullptr, roots.size(), sums.data()});
  sum_in_order(backend, {own_costs, result.dag.data(), result.rows.data(), result.dag.size(),
                         sums.data() + 1});
  double totals[2] = {};
  backend.copy_to_host(sums.view(), totals);
  result.tree_cost = totals[0];
  result.dag_cost = totals[1];
  if (!std::isfinite(result.tree_cost) || !std::isfinite(result.dag_cost)) {
    throw error{errc::overflow, "roots", "their costs add up to infinity",
                "scale the costs down, or extract fewer roots at once"};
  }
  return result;
}

}  // namespace detail

/// `cost(graph, row)` is a VYRE_HOST_DEVICE function object that gives a row's own cost. A tree
/// costs that plus its children's trees, added in order, and rounded up if any cost is negative.
/// Ties go to the least height, then the least row. `roots` is in device memory. Synchronises three
/// times at most, and with negative costs about log2(height) times more.
template <class Policy = void, backend Backend,
          std::invocable<const image_view&, row_id> Cost = node_count>
[[nodiscard]] extraction extract(const Backend& backend, const image_view& graph,
                                 span<const class_id> roots, const Cost& cost = {}) {
  const trace_range range = backend.trace("vyre::egraph::extract");
  const detail::row_costs own = detail::checked_costs(backend, graph, roots, cost);
  return detail::extract_priced<detail::policy_or_default<Policy, Backend>>(
      backend, graph, roots, own.costs.data(), own.is_signed);
}

/// The same with each row's own cost in device memory.
template <class Policy = void, backend Backend>
[[nodiscard]] extraction extract(const Backend& backend, const image_view& graph,
                                 span<const class_id> roots, span<const double> costs) {
  detail::require_array(backend, costs, graph.rows(), "costs");
  return extract<Policy>(backend, graph, roots, detail::listed_costs{costs.data()});
}

}  // namespace vyre::egraph
