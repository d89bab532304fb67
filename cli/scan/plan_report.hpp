// A scanner's plan and its costs in words, for --explain and --stats.
#pragma once

#include <string>
#include <vector>

#include "scan/prepare.hpp"

namespace vyre::cli {

/// The backend, the rules, a line for each group, and any evidence from tuning.
std::vector<std::string> describe_plan(const prepared_scan& scan);

/// The shares of the filter and of the dearest rules in the work so far. None if there was none.
std::vector<std::string> describe_work(const prepared_scan& scan);

}  // namespace vyre::cli
