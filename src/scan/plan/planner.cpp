#include "scan/plan/planner.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace vyre::scan::detail {
namespace {

/// Up to here one small table might take all the rules, and trying is quick.
constexpr std::uint64_t few_positions = 2048;

double total_cost(const group_list& groups, const plan_limits& limits) {
  double cost = 0;
  for (const planned_group& group : groups) cost += cost_of(group, limits);
  return cost;
}

bool beats_its_fallback(const filter_plan& filter, const plan_limits& limits) {
  const auto costs = filter.fallback_costs(limits);
  // Against bit-parallel engines the filter's cost is the rougher guess, and dense matches would
  // make it read the text twice.
  const double caution = filter.fallback.empty() ? 1 : 2;
  return caution * filter.cost() <= std::accumulate(costs.begin(), costs.end(), 0.0);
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

  profile_list rest = all;
  const bool forced = choices.filter == scan::filter::on;
  if (forced ||
      (choices.filter == scan::filter::automatic && choices.engine == engine::automatic)) {
    profile_list with_state = filter.emplace(rest, limits, forced).cut_rules();
    extract(with_state, filter_plan::is_phrase);
    filter->fallback = group_rules(with_state, engine::bit_parallel, limits, rules);
    if (filter->empty() || !(forced || beats_its_fallback(*filter, limits))) {
      filter.reset();
      rest = all;
    }
  }
  groups = group_rules(rest, choices.engine, limits, rules);
  if (!rest.empty()) refuse_unfit(rest, choices.engine, rules);
  if (forced || !filter || positions_in(all) > few_positions) return;

  group_list unfiltered = group_rules(all, choices.engine, limits, rules);
  if (filter->cost() + total_cost(groups, limits) < total_cost(unfiltered, limits)) return;
  groups = std::move(unfiltered);
  filter.reset();
}

}  // namespace vyre::scan::detail
