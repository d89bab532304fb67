// The plan of a program for one device: the filter for the rules that have rare literals, and
// groups on engines for the rest.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/filter_plan.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/costs.hpp>
#include <vyre/scan/plan/grouping.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::scan::detail {

/// It points into the program, and its groups point into it, so it neither copies nor outlives
/// them.
class plan {
 public:
  plan(std::span<const unit> units, const plan_limits& limits, const options& choices)
      : grouper_{units, limits},
        limits_{limits},
        wanted_{choices.engine},
        profiles_{profile_rules(units)} {
    for (const rule_profile& profile : profiles_) unfit_.push_back(&profile);
    const bool forced = choices.filter == scan::filter::on;
    if (forced || (choices.filter == scan::filter::automatic && wanted_ == engine::automatic)) {
      plan_with_filter(forced);
    } else {
      groups_ = grouper_.group(unfit_, wanted_);
    }
  }

  plan(const plan&) = delete;
  plan& operator=(const plan&) = delete;

  /// Null if no rule is behind one.
  [[nodiscard]] const filter_plan* filter() const { return filter_.get(); }
  [[nodiscard]] const lean_vector<planned_group>& groups() const { return groups_; }
  /// The rules that a forced engine cannot take.
  [[nodiscard]] const rule_list& unfit() const { return unfit_; }

  void require_every_rule(const program& rules) const {
    if (unfit_.empty()) return;
    const regex::detail::pattern_error fault{
        errc::limit_exceeded, regex::detail::pattern_error::no_column,
        "it is too large for the " + std::string{name(wanted_)} + " engine",
        "let the planner choose the engine, or simplify the rule"};
    lean_vector<std::uint32_t> indices;
    for (const rule_profile* rule : unfit_) {
      indices.push_back(static_cast<std::uint32_t>(units_of(rules)[rule->found.rank()].first_rule));
    }
    vyre::detail::ensure_sorted(indices);
    std::vector<error> refusals;
    for (const std::uint32_t index : indices)
      refusals.push_back(at_rule(fault, rules_of(rules), index));
    throw error{std::move(refusals)};
  }

 private:
  /// Up to here one small table might take all the rules, and trying is quick.
  static constexpr std::uint64_t few_positions = 2048;

  void plan_with_filter(bool forced) {
    rule_list all = unfit_;
    filter_ = std::make_unique<filter_plan>(unfit_, limits_, forced);
    rule_list cut_rules = filter_->cut_rules();
    extract(cut_rules, filter_plan::is_phrase);
    filter_->standby = grouper_.group(cut_rules, engine::bit_parallel);
    double standby_cost = 0;
    for (const double cost : filter_->standby_costs(limits_)) standby_cost += cost;
    // Against bit-parallel engines the filter's cost is the rougher guess, and dense matches would
    // make it read the text twice.
    const double caution = filter_->standby.empty() ? 1 : 2;
    if (filter_->empty() || (!forced && caution * filter_->cost() > standby_cost)) {
      filter_.reset();
      unfit_ = all;
    }
    groups_ = grouper_.group(unfit_, wanted_);
    if (forced || filter_ == nullptr || positions_in(all) > few_positions) return;

    lean_vector<planned_group> unfiltered = grouper_.group(all, wanted_);
    if (filter_->cost() + total_cost(groups_) < total_cost(unfiltered)) return;
    groups_.swap(unfiltered);
    filter_.reset();
  }

  [[nodiscard]] double total_cost(const lean_vector<planned_group>& groups) const {
    double cost = 0;
    for (const planned_group& group : groups) cost += cost_of(group, limits_);
    return cost;
  }

  rule_grouper grouper_;
  plan_limits limits_;
  engine wanted_;
  lean_vector<rule_profile> profiles_;
  std::unique_ptr<filter_plan> filter_;
  lean_vector<planned_group> groups_;
  rule_list unfit_;
};

/// The groups that stand by for a filter's phrases. They take long to plan, and few texts need
/// them.
struct phrase_standby {
  lean_vector<planned_group> groups;

  phrase_standby(std::span<const unit> units, const plan_limits& limits,
                 const lean_vector<rule_profile>& phrases) {
    rule_list rules;
    for (const rule_profile& phrase : phrases) rules.push_back(&phrase);
    groups = rule_grouper{units, limits}.group(rules, engine::automatic);
  }
};

}  // namespace vyre::scan::detail
