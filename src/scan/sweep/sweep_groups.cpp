#include "scan/sweep/sweep_groups.hpp"

#include <algorithm>
#include <utility>

#include "automata/sparse_nfa.hpp"

namespace vyre::scan::detail {
namespace {

// What one lazy DFA takes.
constexpr double most_state_bits = 4;
constexpr double most_positions = 8192;
/// A match costs a group a second look, and a rule by itself next to nothing.
constexpr double most_matches = 1.0 / 64;

/// Up to here tables and words need only a few passes, which are faster than a lazy DFA's.
constexpr std::uint64_t few_rule_positions = 2048;

/// Of one lazy DFA.
double share_of(const rule_profile& rule, const activity& busy) {
  return min(busy.state_bits / most_state_bits + rule.size() / most_positions +
                 busy.matches / most_matches,
             1.0);
}

/// Words of several threads are slow whatever is active, but no text can make a small one slower.
bool is_swept(const rule_profile& rule, const activity& busy, const plan_limits& limits) {
  if (rule.size() > max_thread_bits) return true;
  if (busy.state_bits > most_state_bits) return false;
  return busy.matches > most_matches ||
         share_of(rule, busy) * sweep_cost < word_cost(rule, limits) / 2;
}

}  // namespace

double unfiltered_cost(const rule_profile& rule, const activity& busy, const plan_limits& limits) {
  return is_swept(rule, busy, limits) ? share_of(rule, busy) * sweep_cost : word_cost(rule, limits);
}

std::vector<profile_list> take_sweep_groups(profile_list& rules, bool forced,
                                            const plan_limits& limits) {
  const bool are_few = positions_in(rules) <= few_rule_positions;
  activity_model model{rules};
  std::vector<std::pair<double, const rule_profile*>> shares;
  std::erase_if(rules, [&](const rule_profile* rule) {
    if (!forced && (rule->literal || (are_few && rule->size() <= max_thread_bits))) return false;
    const activity busy = model.of(sparse_nfa{*rule->positions});
    if (!forced && !is_swept(*rule, busy, limits)) return false;
    shares.emplace_back(share_of(*rule, busy), rule);
    return true;
  });
  // An endless gap costs its whole group a second pass.
  std::stable_partition(shares.begin(), shares.end(),
                        [](const auto& each) { return each.second->has_endless_gap; });

  std::vector<profile_list> groups;
  std::size_t open = 0;
  double room = 0;
  for (const auto& [share, rule] : shares) {
    if (share > 0.5) {
      groups.push_back({rule});
      continue;
    }
    if (share > room || groups[open][0]->has_endless_gap != rule->has_endless_gap) {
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
