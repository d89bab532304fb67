// How busy a rule should be on ordinary text, which decides how many rules one lazy DFA can take.
// States multiply where wide positions hide what came before them, and not along literals.
#pragma once

#include <array>
#include <unordered_map>

#include "scan/engines/rule_profile.hpp"

namespace vyre::scan::detail {

/// The text is taken to be prose, or else made of the rules' own letters, whichever is busier.
class activity_model {
 public:
  explicit activity_model(const profile_list& rules);

  [[nodiscard]] activity of(const nfa& rule);

 private:
  double chance_of(const symbol_set& symbols);

  std::array<double, 256> own_shares_{};
  std::unordered_map<symbol_set, double> known_;
};

/// Between prose, source code and logs. They add up to a little more than 2.
[[nodiscard]] double usual_frequency(std::uint32_t byte);

}  // namespace vyre::scan::detail
