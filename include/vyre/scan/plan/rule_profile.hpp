// What the planner knows of each id's automaton.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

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

using rule_list = std::vector<const rule_profile*>;

inline std::uint32_t rarity_of(const automaton& rule) {
  constexpr std::uint32_t never = 1U << 30;
  std::vector<std::uint32_t> remaining(rule.size(), never);
  std::uint32_t least = never;
  for (std::uint32_t from = rule.size(); from-- > 0;) {
    const regex::detail::position& own = rule.positions[from];
    std::uint32_t after = own.accepts ? 0 : never;
    for (const position_range& to : rule.follow(from)) {
      after = std::min({after, remaining[to.first], remaining[to.last]});
    }
    remaining[from] = after + 9 - static_cast<std::uint32_t>(std::bit_width(own.symbols.count()));
    if (own.starts) least = std::min(least, remaining[from]);
  }
  return least;
}

/// A profile for each id that can match at all.
inline std::vector<rule_profile> profile_rules(std::span<const unit> units) {
  std::vector<rule_profile> profiles;
  for (std::uint32_t rank = 0; rank < units.size(); ++rank) {
    const automaton& rule = units[rank].automaton;
    if (rule.size() == 0) continue;
    const report found{rank | (units[rank].single_match ? report::single_match_flag : 0) |
                       (rule.looks_ahead ? report::looks_ahead_flag : 0)};
    const step_kind step = edge_split{rule}.step();
    const bool literal = step == step_kind::shift &&
                         std::all_of(rule.positions.begin(), rule.positions.end(),
                                     [](const auto& own) { return own.symbols.count() <= 2; });
    profiles.push_back({&rule, found, history::of(rule), step, rarity_of(rule), literal});
  }
  return profiles;
}

inline std::uint64_t positions_in(std::span<const rule_profile* const> rules) {
  std::uint64_t positions = 0;
  for (const rule_profile* rule : rules) positions += rule->size();
  return positions;
}

}  // namespace vyre::scan::detail
