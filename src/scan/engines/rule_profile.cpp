#include "scan/engines/rule_profile.hpp"

#include <algorithm>
#include <bit>

#include "scan/engines/edge_split.hpp"
#include "scan/engines/gaps.hpp"

namespace vyre::scan::detail {
namespace {

std::uint32_t rarity_of(const nfa& rule) {
  constexpr std::uint32_t unreached = 1U << 30;
  std::vector<std::uint32_t> remaining(rule.size(), unreached);
  std::uint32_t least = unreached;
  for (std::uint32_t from = rule.size(); from-- > 0;) {
    const position& own = rule.positions[from];
    std::uint32_t after = own.accepts ? 0 : unreached;
    for (const interval& to : rule.follow(from)) {
      after = min(after, min(remaining[to.first], remaining[to.last]));
    }
    remaining[from] = after + 9 - static_cast<std::uint32_t>(std::bit_width(own.symbols.count()));
    if (own.starts) least = std::min(least, remaining[from]);
  }
  return least;
}

bool is_anchored(const nfa& rule) {
  return std::ranges::all_of(rule.positions, [](const position& own) {
    return !own.starts || own.symbols == symbol_set{}.set(text_begin);
  });
}

}  // namespace

rule_profile profile_of(const compiled_rules& rules, std::uint32_t rank) {
  const nfa& rule = rules.by_rank[rank].ends;
  const report found{rank | (rules.by_rank[rank].single_match ? report::single_match_flag : 0) |
                     (rule.looks_ahead ? report::looks_ahead_flag : 0)};
  const step_kind step = edge_split{rule}.step();
  const auto is_letter = [](const position& own) { return own.symbols.count() <= 2; };
  const bool literal = step == step_kind::shift && std::ranges::all_of(rule.positions, is_letter);
  return {&rule,           found,   lookback_of(rule, lifetimes_of(rule)), step,
          rarity_of(rule), literal, has_endless_gap(wide_loops_of(rule)),  is_anchored(rule)};
}

lookback lookback_of(const profile_list& rules) {
  lookback all;
  for (const rule_profile* rule : rules) {
    all = {max(all.head_length, rule->lookback.head_length),
           max(all.tail_length, rule->lookback.tail_length),
           max(all.carriers, rule->lookback.carriers)};
  }
  return all;
}

std::uint64_t positions_in(std::span<const rule_profile* const> rules) {
  std::uint64_t positions = 0;
  for (const rule_profile* rule : rules) positions += rule->size();
  return positions;
}

}  // namespace vyre::scan::detail
