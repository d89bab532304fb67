// `vyre scan`: what it takes from the command line, and its entry point.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <vyre/scan/options.hpp>

#include "common_options.hpp"
#include "console.hpp"
#include "output.hpp"

namespace vyre::cli {

enum class scan_format : std::uint8_t { lines, ends, spans, tokens, count, jsonl };

/// One -e or -f.
struct rule_source {
  bool is_file;
  std::string text;  ///< The path, or the pattern.
};

struct scan_request {
  std::vector<rule_source> sources;  ///< In the order given, which decides the ids.
  bool caseless = false;
  bool fixed_strings = false;
  scan::options choices;
  bool tune = false;
  bool explain = false;
  scan_format format = scan_format::lines;
  std::vector<std::string> paths;
};

void check_scan_request(const scan_request& request);

/// The paths, or standard input if there are none.
std::vector<std::string> scan_operands(const scan_request& request);

/// Reports an input that cannot be scanned and goes on; throws on any other error.
exit_status run_scan(const scan_request& request, const common_options& options, output& out,
                     console& messages);

}  // namespace vyre::cli
