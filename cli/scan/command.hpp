// The entry point of `vyre scan`.
#pragma once

#include <string>
#include <vector>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

void check_scan_request(const scan_request& request);

/// The paths, or standard input if there are none.
std::vector<std::string> scan_operands(const scan_request& request);

/// Reports an input that cannot be scanned and goes on; throws on any other error.
exit_status run_scan(const scan_request& request, const common_options& options, output& out,
                     console& messages);

}  // namespace vyre::cli
