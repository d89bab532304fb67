// Extraction: the cheapest term of each class, and the roots' terms as one DAG. That sorts, so the
// file that does it also includes its backend's bulk header.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/detail/extraction/choose_terms.hpp>
#include <vyre/egraph/detail/extraction/ordered_sum.hpp>
#include <vyre/egraph/image.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph {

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

struct listed_costs {
  const double* costs;

  VYRE_HOST_DEVICE double operator()(const image_view& /*graph*/, row_id row) const {
    return costs[row];
  }
};

/// Finds the first bad cost, or else the first bad root, whose index then follows the rows', and
/// counts the negative costs. The costs are stored, so that no compiler can fuse a product of the
/// caller's with a sum of ours.
template <class Cost>
struct take_costs {
  image_view graph;
  span<const class_id> roots;
  Cost cost;
  double* own_costs;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, vyre::detail::findings& found) const {
    if (index < roots.size())
      found.require(roots[index] < graph.class_count(), graph.rows() + index);
    if (index >= graph.rows()) return;
    const auto own = static_cast<double>(cost(graph, static_cast<row_id>(index)));
    found.require(own > -infinite_cost, index);
    found.checksum += own < 0 ? 1 : 0;
    own_costs[index] = own == 0 ? 0 : own;  // The bits of -0 would be the greatest key.
  }

  [[noreturn]] void refuse(std::uint64_t first_bad) const {
    if (first_bad < graph.rows()) {
      throw error{errc::invalid_argument, "cost, row " + std::to_string(first_bad),
                  "it is minus infinity or not a number", "give each node a number, or infinity"}
          .at_item(first_bad);
    }
    const std::uint64_t root = first_bad - graph.rows();
    throw error{errc::invalid_argument, vyre::detail::element_name("roots", root),
                "there is no such class",
                "pass class ids below " + std::to_string(graph.class_count())}
        .at_item(root);
  }
};

/// Writes each class's answer and its key in the DAG's order, counts the DAG's classes, and finds
/// the first root without a finite cost: its index and its `fault`, as one number.
struct publish_classes {
  enum fault : std::uint8_t { termless, unbounded, too_dear, too_cheap, faults };

  span<const class_id> roots;
  span<const cost_key> least;
  const choice* choices;
  const std::uint32_t* marks;
  double* costs;
  row_id* rows;
  std::uint64_t* keys;
  class_id* ids;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, vyre::detail::findings& found) const {
    if (index < roots.size()) {
      const double cost = cost_at(roots[index]);
      found.require(cost < infinite_cost && cost > -infinite_cost,
                    faults * index + fault_of(roots[index]));
    }
    if (index >= least.size()) return;
    costs[index] = cost_at(index);
    rows[index] = static_cast<row_id>(choices[index]);
    keys[index] = marks[index] != 0 ? (choices[index] >> 32U) - 1 : least.size();
    ids[index] = static_cast<class_id>(index);
    found.checksum += marks[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE double cost_at(std::uint64_t id) const {
    if (least[id] == no_term) return infinite_cost;
    return cost_of(least[id]);
  }

  [[nodiscard]] VYRE_HOST_DEVICE fault fault_of(class_id id) const {
    if (least[id] == no_term) return termless;
    if (cost_of(least[id]) > 0) return too_dear;
    return choices[id] == no_choice ? unbounded : too_cheap;
  }

  [[noreturn]] static void refuse(std::uint64_t first_bad) {
    const std::uint64_t root = first_bad / faults;
    const auto refusal = [&](errc code, const char* cause, const std::string& remedy) {
      return error{code, vyre::detail::element_name("roots", root), cause,
                   remedy + ", or leave this root out"}
          .at_item(root);
    };
    switch (first_bad % faults) {
      case termless:
        throw refusal(errc::invalid_argument,
                      "the class has no finite term, as each of its nodes needs a cycle or an "
                      "empty class",
                      "add the missing leaf");
      case unbounded:
        throw refusal(errc::invalid_argument,
                      "the cost is unbounded, as a cycle of negative cost makes the class's terms "
                      "ever cheaper",
                      "raise the costs on that cycle");
      case too_dear:
        throw refusal(errc::overflow, "the class has terms, but the cheapest costs infinity",
                      "give its nodes finite costs, scale the costs down");
      default:
        throw refusal(errc::overflow, "the cheapest term's cost overflows to minus infinity",
                      "scale the costs down");
    }
  }
};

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
  const vyre::detail::findings found = vyre::detail::inspect(
      backend, vyre::detail::max<std::uint64_t>(classes, roots.size()),
      publish_classes{roots, chosen.least, chosen.choices.data(), chosen.marks.data(),
                      result.costs.data(), result.rows.data(), keys.data(), ids.data()});
  if (found.any_bad()) publish_classes::refuse(found.first_bad);
  if (roots.empty()) return result;

  buffer<std::uint64_t> sorted_keys{backend, classes};
  buffer<class_id> sorted{backend, classes};
  primitives.sort_by_key(keys, ids, sorted_keys.view(), sorted.view(),
                         static_cast<unsigned>(std::bit_width(classes)));
  result.dag = {backend, found.checksum};
  backend.copy_on_device(sorted.view().first(found.checksum), result.dag.view());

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
  detail::require_reachable(backend, graph);
  detail::require_within(roots.size(), max_ids, "roots");
  backend.require_reachable(roots.data(), roots.size_bytes(), "roots");
  buffer<double> own_costs{backend, graph.rows()};
  const detail::take_costs<Cost> take{graph, roots, cost, own_costs.data()};
  const vyre::detail::findings found = vyre::detail::inspect(
      backend, vyre::detail::max<std::uint64_t>(graph.rows(), roots.size()), take);
  if (found.any_bad()) take.refuse(found.first_bad);
  return detail::extract_priced<detail::policy_or_default<Policy, Backend>>(
      backend, graph, roots, own_costs.data(), found.checksum != 0);
}

/// The same with each row's own cost in device memory.
template <class Policy = void, backend Backend>
[[nodiscard]] extraction extract(const Backend& backend, const image_view& graph,
                                 span<const class_id> roots, span<const double> costs) {
  detail::require_array(backend, costs, graph.rows(), "costs");
  return extract<Policy>(backend, graph, roots, detail::listed_costs{costs.data()});
}

}  // namespace vyre::egraph
