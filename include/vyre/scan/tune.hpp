// What `scanner::tune` reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <vyre/scan/options.hpp>
#include <vyre/scan/promotion.hpp>

namespace vyre::scan {

struct tuning_candidate {
  std::string name;
  scan::options options;
  std::optional<promotion_evidence> evidence;  ///< None if it was not measured.
  std::string reason;                          ///< For people; its wording may change.
};

struct tuning_report {
  std::vector<tuning_candidate> candidates;  ///< The first is the plan in use before tuning.
  bool changed = false;
  scan::options adopted;  ///< Unless `changed`, the options as they were.
  std::string reason;     ///< For people; its wording may change.
};

}  // namespace vyre::scan
