// Rewrites together with what their file says of operators: which fold, and what each costs.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/egraph/constant.hpp>
#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph {

/// A node of `op` over constants, as many as the meaning takes, equals the result's leaf.
struct fold {
  operator_id op;
  egraph::meaning meaning;
};

struct operator_cost {
  operator_id op;
  double cost;
};

struct ruleset {
  std::vector<rewrite> rewrites{};
  std::vector<fold> folds{};  ///< At most one for an operator and an arity.
  bool prunes = false;  ///< Whether left sides pass over the other nodes of a constant's class.
  std::vector<operator_cost> costs{};
  bool has_constants = false;  ///< Whether leaves are constants even without a fold.

  /// The cost of each operator below `operator_count`: 1, unless `costs` has it.
  [[nodiscard]] std::vector<double> cost_table(std::uint32_t operator_count) const {
    std::vector<double> table(operator_count, 1);
    for (const operator_cost& listed : costs) {
      if (listed.op < operator_count) table[listed.op] = listed.cost;
    }
    return table;
  }
};

/// A cost for extraction. `table` is a `cost_table` in device memory.
struct cost_by_operator {
  const double* table;

  VYRE_HOST_DEVICE double operator()(const image_view& graph, row_id row) const {
    return table[graph.operators[row]];
  }
};

}  // namespace vyre::egraph
