// A plan as its user sees it.
#include <string>
#include <utility>

#include "scan/plan/planner.hpp"

namespace vyre::scan::detail {
namespace {

std::string describe(const table_plan& plan) {
  const char* layout = plan.layout == table_layout::direct    ? "a column a byte, in shared memory"
                       : plan.layout == table_layout::classed ? "by byte class, in shared memory"
                                                              : "by byte class, in global memory";
  return std::to_string(plan.automaton.states()) + " states, " + layout;
}

std::string describe(const word_plan& plan) {
  std::string text = std::to_string(plan.parts) + " x " + std::to_string(plan.shape.part_bits);
  text += plan.in_memory ? " bits in memory, " : " bits in registers, ";
  text += plan.shape.step == step_kind::shift  ? "shifts only"
          : plan.shape.step == step_kind::skip ? "shifts, optional runs and loops"
                                               : "any edge";
  return plan.shape.linked ? text + ", rules across lanes" : text;
}

std::string describe(const filter_plan& plan) {
  std::string text = std::to_string(plan.factors.strings.size()) + " fixed strings, " +
                     std::to_string(plan.factors.cut_rules.size()) + " automata and " +
                     std::to_string(plan.factors.woken_rules.size()) +
                     " sleeping lazy DFAs behind " + std::to_string(plan.factors.factors.size()) +
                     " literals";
  for (const window_shape& shape : plan.windows.shapes) {
    text += (&shape == plan.windows.shapes.data() ? "; it hashes " : ", ") +
            std::to_string(shape.window) + " bytes every " + std::to_string(shape.stride);
  }
  return text;
}

group_summary summary_of(engine chosen, bool filtered, const profile_list& members,
                         const program& rules, std::string description) {
  std::vector<std::uint32_t> ids;
  for (const rule_profile* rule : members) ids.push_back(rules.ids()[rule->found.rank()]);
  sort_unique(ids);
  return {chosen, filtered, std::move(ids), positions_in(members), std::move(description)};
}

}  // namespace

std::vector<group_summary> summarise(const plan& chosen, const program& rules,
                                     const options& choices) {
  std::vector<group_summary> groups;
  if (const auto& filter = chosen.filter) {
    const char* reason = choices.filter == scan::filter::on
                             ? "; forced"
                             : "; the literals are rare enough to be cheaper than an engine";
    groups.push_back(
        summary_of(engine::lazy_dfa, true, filter->rules(), rules, describe(*filter) + reason));
  }
  for (const profile_list& members : chosen.sweeps) {
    groups.push_back(summary_of(engine::lazy_dfa, false, members, rules,
                                choices.engine == engine::automatic
                                    ? "side by side with the others; few states should be in use"
                                    : "side by side with the others; forced"));
  }
  for (const planned_group& group : chosen.groups) {
    std::string text = group.has_table() ? describe(group.table) : describe(group.word);
    text += lookback_of(group.rules).has_loops()
                ? "; chunks hand their states on"
                : "; bounded length, so chunks need only a warm-up";
    text += choices.engine != engine::automatic ? "; forced"
            : group.has_table() ? "; the table is cheaper than a step on every position"
                                : "; no table was found that would be cheaper";
    groups.push_back(summary_of(group.chosen(), false, group.rules, rules, std::move(text)));
  }
  return groups;
}

}  // namespace vyre::scan::detail
