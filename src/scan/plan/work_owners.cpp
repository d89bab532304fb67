// From the kernels' counters of work to the cost of each id.
#include <algorithm>
#include <cmath>

#include <vyre/scan/detail/matches/work_counters.hpp>

#include "scan/plan/planner.hpp"

namespace vyre::scan::detail {

work_owners owners_of(const plan& chosen, const program& rules, const plan_limits& limits) {
  work_owners owners;
  owners.counters = work_counters::shared;
  const auto add = [&](const profile_list& members, double steps) {
    const double each = steps / static_cast<double>(positions_in(members));
    for (const rule_profile* rule : members)
      owners.shares.push_back(
          {owners.counters, rules.ids()[rule->found.rank()], each * rule->size()});
    ++owners.counters;
  };
  if (chosen.filter) {
    for (const cut_rule& rule : chosen.filter->factors.cut_rules) add({rule.profile}, 1);
    for (const cut_rule& rule : chosen.filter->factors.woken_rules) add({rule.profile}, 1);
  }
  for (const profile_list& members : chosen.sweeps) add(members, 1);
  owners.automata = owners.counters - work_counters::shared;
  for (const planned_group& group : chosen.groups)
    add(group.rules, cost_of(group, limits) / shared_table_cost);
  return owners;
}

work_report work_owners::report(std::span<const std::uint64_t> counted) const {
  const std::uint64_t filter_steps = counted[work_counters::filter_at];
  work_report out{filter_steps, filter_steps, {}, counted[work_counters::serial_at]};
  for (const share& own : shares) {
    const auto steps = static_cast<std::uint64_t>(
        std::ceil(own.steps * static_cast<double>(counted[own.counter])));
    out.steps += steps;
    if (steps != 0) out.by_id.push_back({own.id, steps});
  }
  std::ranges::sort(out.by_id, [](const rule_work& left, const rule_work& right) {
    return left.steps != right.steps ? left.steps > right.steps : left.id < right.id;
  });
  return out;
}

}  // namespace vyre::scan::detail
