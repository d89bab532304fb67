// Which variables a rewrite binds. The reader and the planner refuse the others by this one rule.
#pragma once

#include <vector>

#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph::detail {

/// Calls `visit(pattern_node)` for each node of a condition's operands, and of its parts'.
template <class Visit>
void for_each_node(const condition& source, const Visit& visit) {
  for (const pattern& operand : source.operands) {
    for (const pattern_node& node : operand) visit(node);
  }
  for (const condition& part : source.parts) for_each_node(part, visit);
}

/// For each variable, whether the left side or an equality gives it a class. Two variables alone
/// bind nothing, unless one of them is bound.
[[nodiscard]] std::vector<bool> bound_variables(const rewrite& source);

}  // namespace vyre::egraph::detail
