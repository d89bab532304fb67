// Which rules go behind the filter, and which engines they fall back to.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "scan/engines/costs.hpp"
#include "scan/filter/window_choice.hpp"

namespace vyre::scan::detail {

struct filter_plan {
  factor_set factors;
  window_choice windows;
  /// For the rules that are not phrases. They are bit-parallel, so that a stream's state is the
  /// same with either.
  std::vector<planned_group> fallback;

  /// Takes from `rules` those whose hits should cost less than an engine, or all it can.
  filter_plan(profile_list& rules, const plan_limits& limits, bool forced)
      : factors{rules, filter_costs_at(limits.lanes), [&](const rule_profile& rule) {
                  constexpr double any_cost = 1e6;
                  return forced ? any_cost : word_cost(rule, limits);
                }} {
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

  [[nodiscard]] profile_list cut_rules() const {
    profile_list rules;
    for (const cut_rule& rule : factors.cut_rules) rules.push_back(rule.profile);
    return rules;
  }

  [[nodiscard]] profile_list rules() const {
    profile_list all = cut_rules();
    append(all, factors.strings);
    return all;
  }

  [[nodiscard]] profile_list phrases() const {
    profile_list all = rules();
    return extract(all, is_phrase);
  }

  /// Wide classes may stand only at its ends, as they do for `\b`.
  static bool is_phrase(const rule_profile& rule) {
    bool plain = !rule.lookback.has_loops() && rule.size() <= max_phrase_bytes;
    for (const automata::position& own : rule.positions->positions) {
      plain = plain && (own.starts || own.accepts || own.symbols.count() <= 2);
    }
    return plain;
  }

  [[nodiscard]] std::uint32_t batch_of(std::size_t fallback_group) const {
    return static_cast<std::uint32_t>(
        fallback_group * min(fallback.size(), std::size_t{phrase_batch}) / fallback.size());
  }

  /// What each batch would cost without the filter.
  [[nodiscard]] std::array<double, batch_count> fallback_costs(const plan_limits& limits) const {
    std::array<double, batch_count> costs{};
    for (std::size_t group = 0; group < fallback.size(); ++group) {
      costs[batch_of(group)] += cost_of(fallback[group], limits);
    }
    costs[phrase_batch] = global_table_cost * static_cast<double>(ceil_div(positions_in(phrases()),
                                                                           max_table_positions));
    return costs;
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

/// `state_offsets` has the place of each fallback group in a stream's state. Returns the column of
/// each symbol.
std::array<std::uint16_t, symbol_count> upload_verifiers(
    const filter_plan& plan, std::span<const std::uint64_t> state_offsets, filter_tables& out,
    uploader device);
void upload_keys(const filter_plan& plan, const std::array<std::uint16_t, symbol_count>& columns,
                 const plan_limits& limits, filter_tables& out, uploader device);

}  // namespace vyre::scan::detail
