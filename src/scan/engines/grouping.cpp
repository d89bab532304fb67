#include <algorithm>
#include <utility>

#include "scan/engines/edge_split.hpp"
#include "scan/engines/group.hpp"

namespace vyre::scan::detail {
namespace {

bool is_frequent(const rule_profile& rule) {
  return rule.rarity < 32;
}

// A jump to a long range of positions takes an entry for each word of it.
void check_jumps(const profile_list& rules, const compiled_rules& source) {
  constexpr std::uint64_t max_jumps = std::uint64_t{1} << 28;
  std::uint64_t targets = 0;
  for (const rule_profile* rule : rules) {
    if (rule->step != step_kind::general) continue;
    const edge_split edges{*rule->positions};
    for (std::uint32_t from = 0; from < rule->size(); ++from) {
      edges.for_each_jump(from, [&](interval to) { targets += to.size(); });
    }
    if (targets <= max_jumps) continue;
    throw source.list->at_rule(
        size_error("the rules up to this one have", max_jumps, "edges that skip back or across",
                   "put fewer optional items inside one loop"),
        source.by_rank[rule->found.rank()].indices[0]);
  }
}

}  // namespace

group_list group_rules(profile_list& rules, engine wanted, const plan_limits& limits,
                       const compiled_rules& source) {
  group_list groups;
  if (wanted == engine::automatic || wanted == engine::table) {
    rules = pack_tables(std::move(rules), wanted == engine::table, limits, groups);
  }
  if (wanted != engine::table) {
    check_jumps(rules, source);
    const engine family = wanted == engine::automatic ? engine::bit_parallel : wanted;
    // A whole warp stops for any match in it, so rules that match often are kept to themselves.
    profile_list frequent;
    if (positions_in(rules) >= std::uint64_t{limits.lanes} * limits.lane_positions / 2)
      frequent = extract(rules, is_frequent);
    rules = pack_words(std::move(rules), family, limits, groups);
    append(rules, pack_words(std::move(frequent), family, limits, groups));
  }
  // Once a tile runs out of slots, the groups from there on read it twice.
  std::stable_partition(groups.begin(), groups.end(), [](const planned_group& group) {
    return std::ranges::none_of(group.rules,
                                [](const rule_profile* rule) { return is_frequent(*rule); });
  });
  return groups;
}

}  // namespace vyre::scan::detail
