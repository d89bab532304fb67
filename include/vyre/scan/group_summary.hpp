// The plan as a caller sees it: which rules run together, on what, and why.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/planner.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan {

/// The rules that share one pass over the text.
struct group_summary {
  scan::engine engine;
  std::vector<std::uint32_t> ids;  ///< Ascending.
  std::uint64_t positions;
  std::string description;  ///< For people; its wording may change.
};

namespace detail {

inline std::string describe(const table_plan& plan) {
  const char* layout = plan.layout == table_layout::direct    ? "a column a byte, in shared memory"
                       : plan.layout == table_layout::classed ? "by byte class, in shared memory"
                                                              : "by byte class, in global memory";
  return std::to_string(plan.automaton.states()) + " states, " + layout;
}

inline std::string describe(const word_plan& plan) {
  std::string text = std::to_string(plan.parts) + " x " + std::to_string(plan.shape.part_bits);
  text += plan.in_memory ? " bits in memory, " : " bits in registers, ";
  text += plan.shape.step == step_kind::shift  ? "shifts only"
          : plan.shape.step == step_kind::skip ? "shifts, optional runs and loops"
                                               : "any edge";
  return plan.shape.linked ? text + ", rules across lanes" : text;
}

inline lean_vector<group_summary> summarise(const plan& chosen, const program& rules,
                                            engine wanted) {
  lean_vector<group_summary> summaries;
  for (const planned_group& group : chosen.groups()) {
    lean_vector<std::uint32_t> ids;
    for (const rule_profile* rule : group.rules) ids.push_back(rules.ids()[rule->found.rank()]);
    sort_unique(ids);
    group_summary summary{group.chosen(),
                          {ids.begin(), ids.end()},
                          positions_in(group.rules),
                          group.has_table() ? describe(group.table) : describe(group.word)};
    summary.description += history_of(group.rules).has_loops()
                               ? "; chunks hand their states on"
                               : "; bounded length, so chunks need only a warm-up";
    summary.description += wanted != engine::automatic ? "; forced"
                           : group.has_table()
                               ? "; the table is cheaper than a step on every position"
                               : "; no table was found that would be cheaper";
    summaries.push_back(std::move(summary));
  }
  return summaries;
}

}  // namespace detail
}  // namespace vyre::scan
