// Which rules go behind the filter, and which engines stand by for them.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/factors.hpp>
#include <vyre/scan/filter/probe_choice.hpp>
#include <vyre/scan/plan/costs.hpp>
#include <vyre/scan/plan/group.hpp>

namespace vyre::scan::detail {

struct filter_plan {
  factor_set factors;
  probe_choice probes;
  /// For the cut rules. They are bit-parallel, so that a stream's state is the same with either.
  lean_vector<planned_group> standby;

  /// Takes from `rules` those whose hits should cost less than an engine, or all it can.
  filter_plan(rule_list& rules, const plan_limits& limits, bool forced)
      : factors{rules, filter_costs::at(limits.lanes)} {
    constexpr double any_cost = 1e6;
    rules = factors.take(rules, [&](const rule_profile& rule) {
      return forced ? any_cost : word_cost(rule, limits);
    });
    if (!empty()) probes = probe_chooser{factors}.choose();
  }

  [[nodiscard]] bool empty() const { return factors.factors.empty(); }
  [[nodiscard]] double cost() const {
    // Confirming has a price even without hits: a kernel with fewer threads, and the wait for the
    // last.
    return probes.cost + factors.hit_cost +
           (factors.cut_rules.empty() ? 0 : factors.costs.least_probe);
  }

  [[nodiscard]] rule_list cut_rules() const {
    rule_list rules;
    for (const cut_rule& rule : factors.cut_rules) rules.push_back(rule.profile);
    return rules;
  }

  [[nodiscard]] rule_list rules() const {
    rule_list all = cut_rules();
    all.append(factors.words);
    return all;
  }

  [[nodiscard]] std::uint32_t batch_of(std::size_t standby_group) const {
    return static_cast<std::uint32_t>(standby_group * min(standby.size(), std::size_t{word_batch}) /
                                      standby.size());
  }

  /// What each batch would cost without the filter.
  [[nodiscard]] std::array<double, batch_count> standby_costs(const plan_limits& limits) const {
    std::array<double, batch_count> costs{};
    for (std::size_t group = 0; group < standby.size(); ++group) {
      costs[batch_of(group)] += cost_of(standby[group], limits);
    }
    if (!factors.words.empty()) costs[word_batch] = global_table_cost;
    return costs;
  }
};

}  // namespace vyre::scan::detail
