// Which of the rules outside the filter are swept, and which of those share a lazy DFA.
#pragma once

#include <vector>

#include "scan/engines/costs.hpp"

namespace vyre::scan::detail {

/// What a rule should cost without the filter, for each byte.
[[nodiscard]] double unfiltered_cost(const rule_profile& rule, const plan_limits& limits);

/// Takes from `rules` those that a lazy DFA should run faster than a word does, or with `forced`
/// all.
[[nodiscard]] std::vector<profile_list> take_sweep_groups(profile_list& rules, bool forced,
                                                          const plan_limits& limits);

}  // namespace vyre::scan::detail
