// The plan of a program for one device: the filter for the rules that have rare literals, and
// sweeps or groups on engines for the rest.
#pragma once

#include <optional>
#include <vector>

#include "scan/filter/filter_plan.hpp"

namespace vyre::scan::detail {

/// It points into the program, and its groups point into it, so it neither copies nor outlives
/// them.
class plan {
 public:
  std::optional<filter_plan> filter;
  std::vector<profile_list> sweeps;  ///< The rules of each lazy DFA.
  group_list groups;

  /// Refuses the rules that are too large for a forced engine.
  plan(const compiled_rules& rules, const plan_limits& limits, const options& choices);
  plan(const plan&) = delete;
  plan& operator=(const plan&) = delete;
  ~plan() = default;

 private:
  /// Returns what they should cost.
  double plan_unfiltered(profile_list rest, const compiled_rules& rules, const plan_limits& limits,
                         engine wanted);

  std::vector<rule_profile> profiles_;
};

[[nodiscard]] std::vector<group_summary> summarise(const plan& chosen, const program& rules,
                                                   const options& choices);
[[nodiscard]] work_owners owners_of(const plan& chosen, const program& rules,
                                    const plan_limits& limits);

}  // namespace vyre::scan::detail
