// Groups rules into DFAs. The size of a DFA cannot be foretold, so groups grow by trial.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "scan/engines/costs.hpp"

namespace vyre::scan::detail {
namespace {

/// The states that one rule may have when tables are forced.
constexpr std::uint64_t max_forced_states = 1U << 15;

/// The most states that stay distinct over an endless run of one symbol. Text like that costs the
/// table engine a pass for each.
std::uint32_t lasting_states(const dfa& table) {
  std::uint32_t most = 0;
  std::vector<std::uint32_t> sources;
  for (std::uint32_t column = 0; column < table.class_of[text_begin]; ++column) {
    // Peel off the states that nothing leads to, until only cycles are left.
    constexpr std::uint32_t peeled = ~std::uint32_t{0};
    sources.assign(table.states(), 0);
    for (std::uint32_t state = 0; state < table.states(); ++state)
      ++sources[table.target(state, column)];
    std::uint32_t left = table.states();
    for (std::uint32_t first = 0; first < table.states(); ++first) {
      for (std::uint32_t state = first; sources[state] == 0; --left) {
        sources[state] = peeled;
        state = table.target(state, column);
        --sources[state];
      }
    }
    most = std::max(most, left);
  }
  return most;
}

table_layout fastest_layout(const dfa& table, const plan_limits& limits) {
  const auto fits = [&](table_layout layout) {
    return table.states() <= shared_states(layout, table.columns, limits.table_shared_bytes);
  };
  // A lone lane looks up a byte's class while it waits for the state, so it gains nothing by this.
  if (limits.lanes > 1 && fits(table_layout::direct)) return table_layout::direct;
  return fits(table_layout::classed) ? table_layout::classed : table_layout::global;
}

class table_packer {
 public:
  table_packer(const plan_limits& limits, bool forced, std::vector<planned_group>& groups)
      : limits_{limits}, forced_{forced}, groups_{groups} {}

  profile_list pack(profile_list rules) {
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
    append(waiting_, rules);
    const std::uint64_t patience = work_ + base_work + work_per_position * positions_in(waiting_);
    for (unsigned failures = 0;
         next_ < waiting_.size() && (forced_ || (failures < max_failures && work_ < patience));) {
      const std::size_t before = groups_.size();
      stride =
          std::max<std::size_t>(grow_group(next_ < literals ? literals - next_ : stride) / 2, 1);
      failures = groups_.size() > before ? 0 : failures + 1;
    }
    append(left_, std::span{waiting_}.subspan(next_));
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
  dfa attempt(const profile_list& rules) {
    const std::uint64_t positions = positions_in(rules);
    std::uint64_t edges = 0;
    std::vector<nfa_union::member> members;
    for (const rule_profile* rule : rules) {
      edges += rule->positions->edge_count();
      members.push_back({rule->positions, rule->found.code});
    }
    if (edges > base_work / 4 + 16 * positions) return {};
    if (rules.size() > 1 && positions > max_table_positions) return {};
    const nfa_union all{members, edges};
    const byte_classes classes{all.merged};

    const bool has_to_fit = forced_ && rules.size() == 1;
    std::uint64_t states =
        max(shared_states(table_layout::classed, classes.size(), limits_.table_shared_bytes),
            states_per_position * positions);

    if (has_to_fit) states = max(states, max_forced_states);
    states = min(states, max_entries / classes.size());

    const dfa_budget budget{
        states, min(work_per_entry * states * classes.size(), 4 * base_work + 1024 * positions)};
    work_ += edges + 16 * positions;
    dfa table = search_dfa(all, classes, budget, work_).value_or(dfa{});
    if (!has_to_fit && lookback_of(rules).has_loops() &&
        lasting_states(table) * shared_table_cost >
            worst_case_factor * max(word_cost(rules, limits_), shared_table_cost)) {
      return {};
    }
    return table;
  }

  // Takes twice as many rules after each success until a trial fails, then half as many each time.
  // Returns the size of the group.
  std::size_t grow_group(std::size_t stride) {
    profile_list members;
    profile_list passed_over;
    dfa best;
    bool growing = true;
    while (next_ < waiting_.size() && passed_over.size() < max_passed_over) {
      stride = std::min(stride, waiting_.size() - next_);
      const std::uint64_t room =
          max_table_positions - min(positions_in(members), max_table_positions);
      while (stride > 1 && positions_in(std::span{waiting_}.subspan(next_, stride)) > room)
        stride -= ceil_div(stride, 8U);
      if (room < max_table_positions / 4) break;
      profile_list trial = members;
      append(trial, std::span{waiting_}.subspan(next_, stride));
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
      append(left_, members);
    }
    return members.size();
  }

  [[nodiscard]] planned_group group_of(const profile_list& rules, dfa table) const {
    minimise(table);
    const table_layout layout = fastest_layout(table, limits_);
    return {rules, table_plan{std::move(table), layout}, {}};
  }

  [[nodiscard]] bool is_worth_a_pass(const planned_group& group) const {
    return forced_ || word_cost(group.rules, limits_) >= table_cost(group.table);
  }

  const plan_limits& limits_;
  bool forced_;
  std::vector<planned_group>& groups_;
  profile_list waiting_;  ///< From `next_` on.
  std::size_t next_ = 0;
  profile_list left_;
  std::uint64_t work_ = 0;
};

}  // namespace

profile_list pack_tables(profile_list rules, bool forced, const plan_limits& limits,
                         group_list& groups) {
  return table_packer{limits, forced, groups}.pack(std::move(rules));
}

}  // namespace vyre::scan::detail
