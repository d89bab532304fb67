// Groups rules into DFAs. The size of a DFA cannot be foretold, so groups grow by trial.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/plan/costs.hpp>
#include <vyre/scan/plan/group.hpp>
#include <vyre/scan/plan/subset_construction.hpp>
#include <vyre/scan/plan/table_image.hpp>

namespace vyre::scan::detail {

/// The states that one rule may have when tables are forced.
inline constexpr std::uint64_t max_forced_states = 1U << 15;

class table_packer {
 public:
  /// Unless tables are `forced`, only those are made that beat a bit-parallel engine.
  table_packer(const plan_limits& limits, bool forced, lean_vector<planned_group>& groups)
      : limits_{limits}, forced_{forced}, groups_{groups} {}

  /// Returns the rules that are in no table.
  rule_list pack(rule_list rules) {
    if (rules.empty()) return {};
    if (dfa whole = attempt(rules); whole.states() > 0) {
      planned_group group = group_of(rules, std::move(whole));
      // One pass is hard to beat, unless it has to wait for global memory.
      if (group.table.layout != table_layout::global || is_worth_a_pass(group)) {
        groups_.push_back(std::move(group));
        return {};
      }
    }
    waiting_ = extract(rules, [](const rule_profile& rule) { return rule.literal; });
    const std::size_t literals = waiting_.size();
    std::size_t stride = 1;
    waiting_.append(rules);
    const std::uint64_t patience = work_ + base_work + work_per_position * positions_in(waiting_);
    for (unsigned failures = 0;
         next_ < waiting_.size() && (forced_ || (failures < max_failures && work_ < patience));) {
      const std::size_t before = groups_.size();
      stride =
          std::max<std::size_t>(grow_group(next_ < literals ? literals - next_ : stride) / 2, 1);
      failures = groups_.size() > before ? 0 : failures + 1;
    }
    left_.append(std::span{waiting_}.subspan(next_));
    return std::move(left_);
  }

 private:
  // A group may outgrow shared memory only while it grows in step with its rules.
  static constexpr std::uint64_t states_per_position = 3;
  static constexpr std::uint64_t max_entries = 1U << 26;

  // How much dearer than a bit-parallel pass a table may be on the worst text for it.
  static constexpr double worst_case_factor = 8;
  // These bound the time spent on one trial, and on trials that may come to nothing.
  static constexpr std::uint64_t work_per_entry = 64;
  static constexpr std::uint64_t base_work = 1U << 24;
  static constexpr std::uint64_t work_per_position = 256;
  static constexpr unsigned max_failures = 4;
  static constexpr unsigned max_passed_over = 2;

  // A DFA with no states if the rules fit none.
  dfa attempt(const rule_list& rules) {
    const std::uint64_t positions = positions_in(rules);
    const std::uint64_t edges = edges_in(rules);
    if (edges > base_work / 4 + 16 * positions) return {};
    if (rules.size() > 1 && positions > max_table_positions) return {};
    subset_construction subsets{merge_rules(rules)};

    const bool has_to_fit = forced_ && rules.size() == 1;
    std::uint64_t states =
        max(shared_states(table_layout::classed, subsets.columns(), limits_.table_shared_bytes),
            states_per_position * positions);

    if (has_to_fit) states = max(states, max_forced_states);
    states = min(states, max_entries / subsets.columns());

    const bool fits = subsets.run(
        states, min(work_per_entry * states * subsets.columns(), 4 * base_work + 1024 * positions));
    work_ += subsets.work() + edges + 16 * positions;
    if (!fits) return {};
    dfa table = std::move(subsets).finish();
    if (!has_to_fit && history_of(rules).has_loops() &&
        lasting_states(table) * shared_table_cost >
            worst_case_factor * max(word_cost(rules, limits_), shared_table_cost)) {
      return {};
    }
    return table;
  }

  // Takes twice as many rules after each success until a trial fails, then half as many each time.
  // Returns the size of the group.
  std::size_t grow_group(std::size_t stride) {
    rule_list members;
    rule_list passed_over;
    dfa best;
    bool growing = true;
    while (next_ < waiting_.size() && passed_over.size() < max_passed_over) {
      stride = std::min(stride, waiting_.size() - next_);
      const std::uint64_t room =
          max_table_positions - min(positions_in(members), max_table_positions);
      while (stride > 1 && positions_in(std::span{waiting_}.subspan(next_, stride)) > room)
        stride -= ceil_div(stride, 8U);
      if (room < max_table_positions / 4) break;
      rule_list trial = members;
      trial.append(std::span{waiting_}.subspan(next_, stride));
      if (dfa table = attempt(trial); table.states() > 0) {
        best = std::move(table);
        members.swap(trial);
        next_ += stride;
        stride = growing ? 2 * stride : ceil_div(stride, std::size_t{2});
      } else if (stride > 1) {
        growing = false;
        stride /= 2;
        // A few more rules are not worth building a large table again.
        if (stride < members.size() / 16) break;
      } else {
        (members.empty() ? left_ : passed_over).push_back(waiting_[next_++]);
        if (members.empty()) return 0;
      }
    }
    for (const rule_profile* rule : passed_over) waiting_[--next_] = rule;

    if (members.empty()) return 0;
    planned_group group = group_of(members, std::move(best));
    if (is_worth_a_pass(group)) {
      groups_.push_back(std::move(group));
    } else {
      left_.append(members);
    }
    return members.size();
  }

  [[nodiscard]] planned_group group_of(const rule_list& rules, dfa table) const {
    minimise(table);
    const table_layout layout = fastest_layout(table, limits_.lanes, limits_.table_shared_bytes);
    return {rules, table_plan{std::move(table), layout}, {}};
  }

  [[nodiscard]] bool is_worth_a_pass(const planned_group& group) const {
    return forced_ || word_cost(group.rules, limits_) >= table_cost(group.table);
  }

  const plan_limits& limits_;
  bool forced_;
  lean_vector<planned_group>& groups_;
  rule_list waiting_;  ///< From `next_` on.
  std::size_t next_ = 0;
  rule_list left_;
  std::uint64_t work_ = 0;
};

}  // namespace vyre::scan::detail
