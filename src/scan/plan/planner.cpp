#include "scan/plan/planner.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "scan/sweep/activity.hpp"
#include "scan/sweep/sweep_groups.hpp"

namespace vyre::scan::detail {
namespace {

/// Up to here one small table might take all the rules, and trying is quick.
constexpr std::uint64_t few_positions = 2048;

bool beats_engines(const filter_plan& filter, const plan_limits& limits) {
  profile_list others = filter.rules();
  const profile_list strings =
      extract(others, [](const rule_profile& rule) { return rule.literal; });
  const double tables =
      global_table_cost * static_cast<double>(ceil_div(positions_in(strings), max_table_positions));
  if (others.empty()) return filter.cost() <= tables;
  // Against bit-parallel engines the filter's cost is the rougher guess, and dense matches would
  // make it read the text twice.
  return 2 * filter.cost() <= tables + max(word_cost(others, limits), shared_table_cost);
}

/// A text that keeps several of a lazy DFA's rules busy multiplies their states. Behind the filter
/// their costs would only add up.
double cost_with_risk(const profile_list& members, const plan_limits& limits) {
  constexpr double safe_positions = 256;
  const auto positions = static_cast<double>(members.size() == 1 ? 0 : positions_in(members));
  return sweep_cost(limits) * (1 + positions / safe_positions);
}

[[noreturn]] void refuse_unfit(const profile_list& unfit, engine wanted,
                               const compiled_rules& rules) {
  const pattern_error fault{errc::limit_exceeded, pattern_error::no_column,
                            "it is too large for the " + std::string{name(wanted)} + " engine",
                            "let the planner choose the engine, or simplify the rule"};
  std::vector<error> refusals;
  for (const rule_profile* rule : unfit) {
    refusals.push_back(rules.list->at_rule(fault, rules.by_rank[rule->found.rank()].indices[0]));
  }
  std::ranges::sort(refusals, {}, &error::item);
  throw error{std::move(refusals)};
}

}  // namespace

plan::plan(const compiled_rules& rules, const plan_limits& limits, const options& choices) {
  for (std::uint32_t rank = 0; rank < rules.by_rank.size(); ++rank) {
    if (rules.by_rank[rank].ends.size() != 0) profiles_.push_back(profile_of(rules, rank));
  }
  profile_list all;
  for (const rule_profile& profile : profiles_) all.push_back(&profile);
  activity_model model{all};
  for (rule_profile& rule : profiles_)
    rule.busy = model.of(rule.literal ? *rule.positions : rule.sparse());

  profile_list rest = all;
  const bool forced = choices.filter == scan::filter::on;
  if (forced ||
      (choices.filter == scan::filter::automatic && choices.engine == engine::automatic)) {
    filter.emplace(rest, limits, forced);
    if (filter->empty() || !(forced || beats_engines(*filter, limits))) {
      filter.reset();
      rest = all;
    }
  }
  const double rest_cost = plan_unfiltered(rest, rules, limits, choices.engine);
  if (forced || !filter || positions_in(all) > few_positions) return;

  auto beside_filter = std::pair{std::move(sweeps), std::move(groups)};
  if (filter->cost() + rest_cost < plan_unfiltered(all, rules, limits, choices.engine)) {
    std::tie(sweeps, groups) = std::move(beside_filter);
  } else {
    filter.reset();
  }
}

double plan::plan_unfiltered(profile_list rest, const compiled_rules& rules,
                             const plan_limits& limits, engine wanted) {
  sweeps.clear();
  groups.clear();
  if (wanted == engine::automatic || wanted == engine::lazy_dfa)
    sweeps = take_sweep_groups(rest, wanted == engine::lazy_dfa, limits);
  if (!rest.empty()) groups = group_rules(rest, wanted, limits, rules);
  if (!rest.empty()) refuse_unfit(rest, wanted, rules);
  double cost = 0;
  for (const profile_list& members : sweeps) cost += cost_with_risk(members, limits);
  for (const planned_group& group : groups) cost += cost_of(group, limits);
  return cost;
}

}  // namespace vyre::scan::detail
