// The passes before and after an extraction's loops: one takes in the caller's costs, and one
// writes the answers. Both check as they go.
#pragma once

#include <cstdint>

#include <vyre/egraph/detail/extraction/choose.hpp>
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

}  // namespace vyre::egraph::detail
