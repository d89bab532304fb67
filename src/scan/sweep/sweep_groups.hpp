// Which of the rules outside the filter are swept, and which of those share a lazy DFA.
#pragma once

#include <vector>

#include "scan/engines/costs.hpp"

namespace vyre::scan::detail {

/// Takes from `rules` those that a lazy DFA should run faster than a word does, or with `forced`
/// all.
[[nodiscard]] std::vector<profile_list> take_sweep_groups(profile_list& rules, bool forced,
                                                          const plan_limits& limits);

}  // namespace vyre::scan::detail
