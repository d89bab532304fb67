// The passes before and after an extraction's loops. One takes in the caller's costs and one writes
// the answers, and both check as they go. The last adds up costs, to round alike on every backend.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/extraction/choose.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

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

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    if (index < roots.size())
      found.require(roots[index] < graph.class_count(), graph.rows() + index);
    if (index >= graph.rows()) return;
    const auto own = static_cast<double>(cost(graph, static_cast<row_id>(index)));
    found.require(own > -infinite_cost, index);
    found.sum += own < 0 ? 1 : 0;
    own_costs[index] = own == 0 ? 0 : own;  // The bits of -0 would be the greatest key.
  }
};

/// For what `take_costs` has found.
[[noreturn]] void refuse_cost_or_root(const image_view& graph, std::uint64_t first_bad);

/// Writes each class's answer and its key in the DAG's order, counts the DAG's classes, and finds
/// the first root without a finite cost: its index and its `fault`, as one number.
struct publish_classes {
  enum fault : std::uint8_t { termless, unbounded, too_costly, too_cheap, faults };

  span<const class_id> roots;
  span<const cost_key> least;
  const choice* choices;
  const std::uint32_t* marks;
  double* costs;
  row_id* rows;
  std::uint64_t* keys;
  class_id* ids;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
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
    found.sum += marks[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE double cost_at(std::uint64_t id) const {
    if (least[id] == no_term) return infinite_cost;
    return cost_of(least[id]);
  }

  [[nodiscard]] VYRE_HOST_DEVICE fault fault_of(class_id id) const {
    if (least[id] == no_term) return termless;
    if (cost_of(least[id]) > 0) return too_costly;
    return choices[id] == no_choice ? unbounded : too_cheap;
  }

  [[noreturn]] static void refuse(std::uint64_t first_bad);
};

/// One level of a sum whose shape depends only on its length: runs of terms, each added in order.
struct sum_runs {
  static constexpr std::uint64_t run_length = 256;

  const double* values;
  const class_id* classes;  ///< If not null, term i is the value of `classes[i]`,
  const row_id* rows;       ///< and if this is not null either, of that class's row.
  std::uint64_t terms;
  double* sums;

  VYRE_HOST_DEVICE void operator()(std::uint64_t run) const {
    const std::uint64_t end = min(terms, (run + 1) * run_length);
    double sum = 0;
    for (std::uint64_t term = run * run_length; term < end; ++term) {
      const std::uint64_t id = classes != nullptr ? classes[term] : term;
      sum += values[rows != nullptr ? rows[id] : id];
    }
    sums[run] = sum;
  }
};

/// Leaves the total in `*level.sums`.
template <class Backend>
void sum_in_order(const Backend& backend, sum_runs level) {
  double* const total = level.sums;
  buffer<double> below;
  while (level.terms > sum_runs::run_length) {
    buffer<double> sums{backend, ceil_div(level.terms, sum_runs::run_length)};
    level.sums = sums.data();
    for_each_index(backend, sums.size(), level);
    below = std::move(sums);
    level = {below.data(), nullptr, nullptr, below.size(), total};
  }
  for_each_index(backend, 1, level);
}

}  // namespace vyre::egraph::detail
