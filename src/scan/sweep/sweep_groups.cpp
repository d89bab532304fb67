#include "scan/sweep/sweep_groups.hpp"

#include <algorithm>
#include <utility>

#include "scan/engines/gaps.hpp"

namespace vyre::scan::detail {
namespace {

// What one lazy DFA takes.
constexpr std::uint32_t most_positions = 8192;
/// A group looks up the rules of each state that accepts, and a rule by itself need not.
constexpr double most_matches = 1.0 / 256;

/// Lanes in different states load from different lines of the cache, and wait for each other.
double most_state_bits(const plan_limits& limits) {
  return limits.lanes == 1 ? 7 : 4;
}

/// Up to here a GPU's tables and words need only a few passes, which are faster than a lazy DFA's.
constexpr std::uint64_t few_rule_positions = 2048;

/// Of one lazy DFA.
double share_of(const rule_profile& rule, const plan_limits& limits) {
  // The positions of such rules all move in step.
  const double state_bits = rule.busy.state_bits / (rule.stays_at_the_beginning() ? 16 : 1);
  return min(state_bits / most_state_bits(limits) + rule.size() / double{most_positions} +
                 rule.busy.matches / most_matches,
             1.0);
}

/// A word would record each of its ends, and a sweep stops at the first.
bool is_cut_short(const rule_profile& rule) {
  return rule.found.single_match() && rule.busy.matches > most_matches;
}

bool has_only_small_cycles(const rule_profile& rule) {
  return rule.lookback.has_loops() &&
         std::ranges::all_of(cycles_of(*rule.positions), [](automata::interval each) {
           return each.size() <= max_tracked_positions;
         });
}

bool suits_any_word(const rule_profile& rule) {
  return !rule.lookback.has_loops() && rule.step != step_kind::general;
}

bool is_cheaper_swept(const rule_profile& rule, const plan_limits& limits) {
  return share_of(rule, limits) * sweep_cost(limits) < word_cost(rule, limits) / 2;
}

/// A lone lane is slow at words with loops or jumps, and at a few of any kind. But hundreds of lazy
/// DFAs that each have many states would overrun their cache.
bool would_overrun_cache(const profile_list& rules, const plan_limits& limits) {
  constexpr double most_groups = 32;
  double groups = 0;
  for (const rule_profile* rule : rules)
    groups +=
        suits_any_word(*rule) && !is_cheaper_swept(*rule, limits) ? share_of(*rule, limits) : 0;
  return groups > most_groups;
}

/// Words of several threads are slow whatever is active, but no text can make a small one slower.
bool is_swept(const rule_profile& rule, const plan_limits& limits, bool spares_cache) {
  if (rule.size() > max_thread_bits || is_cut_short(rule) || rule.stays_at_the_beginning())
    return true;
  if (rule.busy.state_bits > 2 * most_state_bits(limits)) return false;
  if (limits.lanes == 1 && !(spares_cache && suits_any_word(rule))) return true;
  // A loop costs a word further passes, and a sweep only where it stays alive.
  return has_only_small_cycles(rule) || is_cheaper_swept(rule, limits);
}

/// A sweep records many ends at once. But sweeps go first, and all that follows a tile's last slot
/// is read twice, so dense rules are left to words if the others there cost much.
void take_dense(profile_list& rules, profile_list& swept, const plan_limits& limits) {
  profile_list others = rules;
  const profile_list dense = extract(others, [&](const rule_profile& rule) {
    return rule.busy.matches > 16 * most_matches && !rule.literal &&
           rule.busy.state_bits <= 2 * most_state_bits(limits);
  });
  if (word_cost(others, limits) > 2 * sweep_cost(limits) * static_cast<double>(dense.size()))
    return;
  append(swept, dense);
  rules = std::move(others);
}

/// An endless gap costs its whole group a second pass, and a group of anchored rules soon sleeps.
enum class group_kind : std::uint8_t { endless, ordinary, anchored };

group_kind kind_of(const rule_profile* rule) {
  if (rule->has_endless_gap) return group_kind::endless;
  return rule->is_anchored ? group_kind::anchored : group_kind::ordinary;
}

}  // namespace

std::vector<profile_list> take_sweep_groups(profile_list& rules, bool forced,
                                            const plan_limits& limits) {
  const bool are_few = limits.lanes > 1 && positions_in(rules) <= few_rule_positions;
  profile_list strings = rules;
  // One table takes any number of those.
  const bool has_many_strings =
      positions_in(extract(strings, [](const rule_profile& rule) { return rule.literal; })) >
      most_positions;
  const bool spares_cache = would_overrun_cache(rules, limits);
  profile_list swept = extract(rules, [&](const rule_profile& rule) {
    if (forced || is_cut_short(rule)) return true;
    if (rule.literal ? are_few || has_many_strings : are_few && rule.size() <= max_thread_bits)
      return false;
    return is_swept(rule, limits, spares_cache);
  });
  if (!are_few) take_dense(rules, swept, limits);
  std::ranges::stable_sort(swept, {}, kind_of);

  std::vector<profile_list> groups;
  std::size_t open = 0;
  double room = 0;
  for (const rule_profile* rule : swept) {
    const double share = share_of(*rule, limits);
    if (share > 0.75) {
      groups.push_back({rule});
      continue;
    }
    if (share > room || kind_of(groups[open][0]) != kind_of(rule)) {
      open = groups.size();
      groups.emplace_back();
      room = 1;
    }
    groups[open].push_back(rule);
    room -= share;
  }
  return groups;
}

}  // namespace vyre::scan::detail
