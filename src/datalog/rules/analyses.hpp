// What is worked out for a whole program once its rules are flat, in this order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

void store_computed_keys(compiled_program& program);

/// Orders the relations that some result needs, and refuses negation or an aggregate in a cycle.
void stratify(compiled_program& program);

void assign_domains(compiled_program& program);

/// Chooses them so that as many rules as can be join whole words.
void choose_bit_columns(compiled_program& program);

/// By relation. Those that depend on each other have the same.
[[nodiscard]] std::vector<std::size_t> component_numbers(const compiled_program& program);

/// The variable that a rule can carry from its body to its head 32 values at a time, or `none`.
[[nodiscard]] variable word_variable(const rule& each, const compiled_program& program);

/// Whether an atom of a rule reads a relation of the rule's own stratum.
[[nodiscard]] inline bool is_growing(const atom& each, const rule& in,
                                     const compiled_program& program) {
  return program.stratum_of[each.relation] == program.stratum_of[in.head.relation];
}

}  // namespace vyre::datalog::detail
