// Rewrites that make a flat rule cheaper to join, whatever the data.
#pragma once

#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

/// Adds a rule to `program`, or its row to the written facts if it is only that. No positive atom
/// is left with a variable twice.
void add_simplified(rule added, compiled_program& program);

}  // namespace vyre::datalog::detail
