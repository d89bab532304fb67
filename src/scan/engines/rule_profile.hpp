// What the planner knows of each id's NFA.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/engine_tables.hpp>

#include "automata/sparse_nfa.hpp"
#include "scan/engines/lifetimes.hpp"
#include "scan/rules/compiled_rules.hpp"

namespace vyre::scan::detail {

/// On ordinary text.
struct activity {
  /// The rule should multiply the states that a text visits by 2 to this power.
  double state_bits = 0;
  double matches = 0;  ///< For each byte.
};

struct rule_profile {
  const nfa* positions;
  report found;
  detail::lookback lookback;
  step_kind step;
  /// Roughly the bits of text that a match fixes. Few of them mean many matches.
  std::uint32_t rarity;
  /// Whether it is a fixed string, case aside. Any number of those make a DFA of linear size.
  bool literal;
  bool has_endless_gap;
  bool is_anchored;  ///< Whether all its matches start at the begin mark.
  activity busy{};   ///< The planner fills it in, since it depends on the other rules.
  mutable std::shared_ptr<const sparse_nfa> made_sparse{};

  [[nodiscard]] const sparse_nfa& sparse() const {
    if (!made_sparse) made_sparse = std::make_shared<sparse_nfa>(*positions);
    return *made_sparse;
  }

  [[nodiscard]] std::uint32_t size() const { return positions->size(); }

  [[nodiscard]] bool stays_at_the_beginning() const { return is_anchored && !lookback.has_loops(); }
};

using profile_list = std::vector<const rule_profile*>;

/// Moves the rules that satisfy `wanted` to a list of their own. Both lists keep their order.
template <class Wanted>
profile_list extract(profile_list& rules, Wanted wanted) {
  profile_list taken;
  profile_list left;
  for (const rule_profile* rule : rules) (wanted(*rule) ? taken : left).push_back(rule);
  rules.swap(left);
  return taken;
}

/// For an id that can match at all.
[[nodiscard]] rule_profile profile_of(const compiled_rules& rules, std::uint32_t rank);

[[nodiscard]] lookback lookback_of(const profile_list& rules);
[[nodiscard]] std::uint64_t positions_in(std::span<const rule_profile* const> rules);

}  // namespace vyre::scan::detail
