// The first half of `vyre scan`: from -e and -f to a scanner or a matcher on its backend.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "console.hpp"
#include "scan/compiled_rules.hpp"
#include "scan/perl/rule_matcher.hpp"
#include "scan/request.hpp"
#include "scan/rule_labels.hpp"
#include "scan/rule_scanner.hpp"
#include "stats.hpp"

namespace vyre::cli {

/// Either the scanner or the matcher is null, unless --format count has rules for both.
struct prepared_scan {
  rule_labels labels;
  compiled_rules compiled{};  ///< The scanner's.
  std::unique_ptr<rule_scanner> scanner{};
  std::unique_ptr<rule_matcher> matcher{};
  std::vector<scan::tuning_report> tuning{};

  [[nodiscard]] std::span<const scan::rule> matcher_rules() const {
    return matcher ? matcher->rules() : std::span<const scan::rule>{};
  }

  [[nodiscard]] backend_report report() const {
    return matcher ? matcher->report() : scanner->report();
  }
};

/// Each refused rule is named by its file and line, or its -e. `request` must outlive the result.
prepared_scan prepare_scan(const scan_request& request, const common_options& options,
                           console& messages, phase_clock& clock);

}  // namespace vyre::cli
