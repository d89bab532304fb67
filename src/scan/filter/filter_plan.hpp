// Which rules go behind the filter, and how it looks for them.
#pragma once

#include <cstdint>
#include <vector>

#include "scan/engines/costs.hpp"
#include "scan/filter/window_choice.hpp"
#include "scan/sweep/sweep_writer.hpp"

namespace vyre::scan::detail {

struct filter_plan {
  factor_set factors;
  window_choice windows;

  /// Takes from `rules` those whose hits should cost less than an engine, or all it can.
  filter_plan(profile_list& rules, const plan_limits& limits, bool forced)
      : factors{rules, filter_costs_at(limits.lanes),
                [&](const rule_profile& rule) {
                  constexpr double any_cost = 1e6;
                  if (forced) return any_cost;
                  // It adds next to nothing to a DFA, and nearly all its hits would be in vain.
                  constexpr double anchored_share = 1.0 / 64;
                  return min(word_cost(rule, limits), sweep_cost(limits)) *
                         (rule.stays_at_the_beginning() ? anchored_share : 1);
                },
                forced} {
    if (empty()) return;
    windows = window_chooser{factors, 0}.choose();
    if (!forced) leave_out_short_strings(rules);
  }

  [[nodiscard]] bool empty() const { return factors.factors.empty(); }
  [[nodiscard]] double cost() const {
    // Verifying has a price even without hits: a kernel with fewer threads, and the wait for the
    // last.
    return windows.cost + factors.hit_cost() +
           (factors.cut_rules.empty() ? 0 : factors.costs.least_hash);
  }

  [[nodiscard]] profile_list rules() const {
    profile_list all = factors.strings;
    for (const cut_rule& rule : factors.cut_rules) all.push_back(rule.profile);
    for (const cut_rule& rule : factors.woken_rules) all.push_back(rule.profile);
    return all;
  }

 private:
  // A few short strings can cost the filter more than a table of their own.
  void leave_out_short_strings(profile_list& left) {
    std::uint32_t least_string = 0;
    double least_cost = windows.cost;
    for (const std::uint32_t length : {4U, max_window_bytes}) {
      if (least_cost <= shared_table_cost) break;
      const window_chooser without{factors, length};
      const window_choice choice = without.choose();
      const double cost =
          choice.cost + (length < max_window_bytes ? shared_table_cost : global_table_cost);
      if (!without.leaves_strings() || cost >= least_cost) continue;
      least_string = length;
      least_cost = cost;
      windows = choice;
    }
    if (least_string != 0) factors.give_back_strings_below(least_string, left);
  }
};

// Each fills in its share of `out.data`.

/// Adds the rules that it verifies to `sweeps`, with their NFAs.
void upload_verifiers(const factor_set& set, const plan_limits& limits, sweep_writer& sweeps,
                      filter_tables& out, uploader device);
void upload_keys(const filter_plan& plan, const plan_limits& limits, filter_tables& out,
                 uploader device);

}  // namespace vyre::scan::detail
