// What the planner knows of each id's automaton.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/plan/edge_split.hpp>
#include <vyre/scan/plan/lifetimes.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/report.hpp>

namespace vyre::scan::detail {

struct rule_profile {
  const automaton* positions;
  report found;
  detail::history history;
  step_kind step;
  /// Roughly the bits of text that a match fixes. Few of them mean many matches.
  std::uint32_t rarity;
  /// Whether it is a fixed string, case aside. Any number of those make a DFA of linear size.
  bool literal;

  [[nodiscard]] std::uint32_t size() const { return positions->size(); }
};

using rule_list = lean_vector<const rule_profile*>;

/// Moves the rules that satisfy `wanted` to a list of their own. Both lists keep their order.
template <class Wanted>
rule_list extract(rule_list& rules, Wanted wanted) {
  rule_list taken;
  rule_list left;
  for (const rule_profile* rule : rules) (wanted(*rule) ? taken : left).push_back(rule);
  rules.swap(left);
  return taken;
}

inline std::uint32_t rarity_of(const automaton& rule) {
  constexpr std::uint32_t never = 1U << 30;
  lean_vector<std::uint32_t> remaining(rule.size(), never);
  std::uint32_t least = never;
  for (std::uint32_t from = rule.size(); from-- > 0;) {
    const regex::detail::position& own = rule.positions[from];
    std::uint32_t after = own.accepts ? 0 : never;
    for (const position_range& to : rule.follow(from)) {
      after = min(after, min(remaining[to.first], remaining[to.last]));
    }
    remaining[from] = after + 9 - static_cast<std::uint32_t>(std::bit_width(own.symbols.count()));
    if (own.starts) least = std::min(least, remaining[from]);
  }
  return least;
}

/// A profile for each id that can match at all.
inline lean_vector<rule_profile> profile_rules(std::span<const unit> units) {
  lean_vector<rule_profile> profiles;
  for (std::uint32_t rank = 0; rank < units.size(); ++rank) {
    const automaton& rule = units[rank].automaton;
    if (rule.size() == 0) continue;
    const report found{rank | (units[rank].single_match ? report::single_match_flag : 0) |
                       (rule.looks_ahead ? report::looks_ahead_flag : 0)};
    const step_kind step = edge_split{rule}.step();
    bool literal = step == step_kind::shift;
    for (const auto& own : rule.positions) literal = literal && own.symbols.count() <= 2;
    profiles.push_back({&rule, found, history::of(rule), step, rarity_of(rule), literal});
  }
  return profiles;
}

inline history history_of(const rule_list& rules) {
  history all;
  for (const rule_profile* rule : rules) all.cover(rule->history);
  return all;
}

inline std::uint64_t positions_in(std::span<const rule_profile* const> rules) {
  std::uint64_t positions = 0;
  for (const rule_profile* rule : rules) positions += rule->size();
  return positions;
}

}  // namespace vyre::scan::detail
