// The first half of `vyre scan`: from -e and -f to a scanner that is ready on its backend.
#pragma once

#include <memory>
#include <vector>

#include "console.hpp"
#include "scan/compiled_rules.hpp"
#include "scan/request.hpp"
#include "scan/rule_labels.hpp"
#include "scan/rule_scanner.hpp"
#include "stats.hpp"

namespace vyre::cli {

struct prepared_scan {
  compiled_rules compiled;
  rule_labels labels;
  std::unique_ptr<rule_scanner> scanner;
  std::vector<scan::tuning_report> tuning{};
};

/// Each refused rule is named by its file and line, or its -e. `request` must outlive the result.
prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock);

}  // namespace vyre::cli
