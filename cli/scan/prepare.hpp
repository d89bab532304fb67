// The first half of `vyre scan`: from -e and -f to a scanner that is ready on its backend, and
// that scanner's plan in words.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vyre/scan/program.hpp>

#include "scan/any_scanner.hpp"
#include "scan/command.hpp"
#include "stats.hpp"

namespace vyre::cli {

struct prepared_scan {
  scan::program rules;
  std::unique_ptr<any_scanner> scanner;
  std::optional<scan::tuning_report> tuning = std::nullopt;
};

/// A refusal that concerns one rule names its file and line, or its -e.
prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock);

/// The backend, the rules, a line for each group, and any evidence from tuning.
std::vector<std::string> describe_plan(const prepared_scan& scan);

}  // namespace vyre::cli
