// A join drops a candidate that divides by zero, wherever the planner puts the division. Whether
// that is an error is a rule of its own: a zero divisor, under all that could guard it.
#pragma once

#include <vector>

#include "datalog/rules/scopes.hpp"

namespace vyre::datalog::detail {

/// For each division in a comparison, the tests under which it is reached and fails.
[[nodiscard]] std::vector<std::vector<constraint>> failures_of(const constraint& each);

/// Whether it has a division that may fail, at any depth.
[[nodiscard]] bool is_partial(const aggregate_scope& each);

}  // namespace vyre::datalog::detail
