// The planner's estimates, in integer instructions for each byte of text. Whatever waits for memory
// counts for the instructions that would fit in its time.
#pragma once

#include <cstdint>

#include "scan/engines/group.hpp"

namespace vyre::scan::detail {

inline constexpr double shared_table_cost = 10;
inline constexpr double global_table_cost = 32;

/// A lone lane runs several parts of a sweep at once, and has all of a cache to itself.
inline double sweep_cost(const plan_limits& limits) {
  return limits.lanes == 1 ? 2.5 : 24;
}

/// For a table of several rules. Past it even plain words soon fail to fit, and slowly.
inline constexpr std::uint64_t max_table_positions = 1U << 20;

/// A rule's share of a bit-parallel step.
inline double word_cost(const rule_profile& rule, const plan_limits& limits) {
  const double per_word = rule.step == step_kind::shift ? 3 : rule.step == step_kind::skip ? 6 : 9;
  return per_word * rule.size() / limits.word_bits();
}

inline double word_cost(const profile_list& rules, const plan_limits& limits) {
  double cost = 0;
  for (const rule_profile* rule : rules) cost += word_cost(*rule, limits);
  return cost;
}

inline double table_cost(const table_plan& table) {
  return table.layout == table_layout::global ? global_table_cost : shared_table_cost;
}

inline double cost_of(const planned_group& group, const plan_limits& limits) {
  if (group.has_table()) return table_cost(group.table);
  // Collectives take most of a linked step, however few positions are in use.
  constexpr double linked_part_cost = 120;
  return max(group.word.shape.linked ? linked_part_cost * group.word.parts : shared_table_cost,
             word_cost(group.rules, limits));
}

/// Lanes that each follow their own hit load from all over memory, and wait for one another.
inline filter_costs filter_costs_at(unsigned lanes) {
  return lanes == 1 ? filter_costs{1.2, 0.3, 60, 30, 200} : filter_costs{13, 4, 400, 200, 2000};
}

}  // namespace vyre::scan::detail
