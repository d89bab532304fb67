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
  /// For the rules that are not phrases. They are bit-parallel, so that a stream's state is the
  /// same with either.
  lean_vector<planned_group> standby;

  /// Takes from `rules` those whose hits should cost less than an engine, or all it can.
  filter_plan(rule_list& rules, const plan_limits& limits, bool forced)
      : factors{rules, filter_costs::at(limits.lanes)} {
    constexpr double any_cost = 1e6;
    rules = factors.take(rules, [&](const rule_profile& rule) {
      return forced ? any_cost : word_cost(rule, limits);
    });
    if (empty()) return;
    probes = probe_chooser{factors, 0}.choose();
    if (!forced) leave_out_short_words(rules);
  }

  [[nodiscard]] bool empty() const { return factors.factors.empty(); }
  [[nodiscard]] double cost() const {
    // Confirming has a price even without hits: a kernel with fewer threads, and the wait for the
    // last.
    return probes.cost + factors.hit_cost() +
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

  [[nodiscard]] rule_list phrases() const {
    rule_list all = rules();
    return extract(all, is_phrase);
  }

  /// Wide classes may stand only at its ends, as they do for `\b`.
  static bool is_phrase(const rule_profile& rule) {
    bool plain = !rule.history.has_loops() && rule.size() <= max_phrase_bytes;
    for (const regex::detail::position& own : rule.positions->positions) {
      plain = plain && (own.starts || own.accepts || own.symbols.count() <= 2);
    }
    return plain;
  }

  [[nodiscard]] std::uint32_t batch_of(std::size_t standby_group) const {
    return static_cast<std::uint32_t>(
        standby_group * min(standby.size(), std::size_t{phrase_batch}) / standby.size());
  }

  /// What each batch would cost without the filter.
  [[nodiscard]] std::array<double, batch_count> standby_costs(const plan_limits& limits) const {
    std::array<double, batch_count> costs{};
    for (std::size_t group = 0; group < standby.size(); ++group) {
      costs[batch_of(group)] += cost_of(standby[group], limits);
    }
    costs[phrase_batch] = global_table_cost * static_cast<double>(ceil_div(positions_in(phrases()),
                                                                           max_table_positions));
    return costs;
  }

 private:
  // A few short words can cost the filter more than a table of their own.
  void leave_out_short_words(rule_list& left) {
    std::uint32_t least_word = 0;
    double least_cost = probes.cost;
    for (const std::uint32_t length : {4U, max_window_bytes}) {
      if (least_cost <= shared_table_cost) break;
      const probe_chooser without{factors, length};
      const probe_choice choice = without.choose();
      const double cost =
          choice.cost + (length < max_window_bytes ? shared_table_cost : global_table_cost);
      if (!without.leaves_words() || cost >= least_cost) continue;
      least_word = length;
      least_cost = cost;
      probes = choice;
    }
    if (least_word != 0) factors.give_back_words_below(least_word, left);
  }
};

}  // namespace vyre::scan::detail
