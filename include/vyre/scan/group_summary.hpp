// The plan as a caller sees it: which rules run together, on what, and why.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/lean_vector.hpp>
#include <vyre/core/sorting.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/planner.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan {

/// The rules that share one pass over the text.
struct group_summary {
  scan::engine engine;  ///< If `filtered`, the family that stands by.
  bool filtered;        ///< Whether the rules run only where the filter finds their literals.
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

inline std::string describe(const filter_plan& plan) {
  std::string text = std::to_string(plan.factors.words.size()) + " fixed strings and " +
                     std::to_string(plan.factors.cut_rules.size()) + " automata behind " +
                     std::to_string(plan.factors.factors.size()) + " literals";
  for (const probe_shape& shape : plan.probes.shapes) {
    text += (&shape == plan.probes.shapes.data() ? "; it hashes " : ", ") +
            std::to_string(shape.window) + " bytes every " + std::to_string(shape.stride);
  }
  return text;
}

inline group_summary summarise(engine chosen, bool filtered, const rule_list& members,
                               const program& rules, std::string description) {
  lean_vector<std::uint32_t> ids;
  for (const rule_profile* rule : members) ids.push_back(rules.ids()[rule->found.rank()]);
  vyre::detail::sort_unique(ids);
  return {
      chosen, filtered, {ids.begin(), ids.end()}, positions_in(members), std::move(description)};
}

struct plan_summary {
  lean_vector<group_summary> groups;

  plan_summary(const plan& chosen, const program& rules, const options& choices) {
    if (const filter_plan* filter = chosen.filter(); filter != nullptr) {
      groups.push_back(
          summarise(filter->standby.empty() ? engine::table : engine::bit_parallel, true,
                    filter->rules(), rules,
                    describe(*filter) +
                        (choices.filter == scan::filter::on
                             ? "; forced"
                             : "; the literals are rare enough to be cheaper than an engine")));
    }
    for (const planned_group& group : chosen.groups()) {
      std::string text = group.has_table() ? describe(group.table) : describe(group.word);
      text += history_of(group.rules).has_loops()
                  ? "; chunks hand their states on"
                  : "; bounded length, so chunks need only a warm-up";
      text += choices.engine != engine::automatic ? "; forced"
              : group.has_table() ? "; the table is cheaper than a step on every position"
                                  : "; no table was found that would be cheaper";
      groups.push_back(summarise(group.chosen(), false, group.rules, rules, std::move(text)));
    }
  }
};

}  // namespace detail
}  // namespace vyre::scan
