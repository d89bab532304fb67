// What `vyre scan` takes from the command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vyre/core/memory_resource.hpp>
#include <vyre/io/rule_list.hpp>
#include <vyre/scan/options.hpp>

#include "inputs.hpp"

namespace vyre::cli {

enum class scan_format : std::uint8_t {
  lines,
  ends,
  spans,
  tokens,
  count,
  jsonl,
  rules,
  matches,
  groups
};

/// What stands for an input's lines under -c, -l, -L and -q.
enum class summary : std::uint8_t { none, line_count, path_if_any, path_if_none, nothing };

/// One -e or -f.
struct rule_source {
  bool is_file;
  std::string text;  ///< The path, or the pattern.
};

/// Which lines count, as grep's options say.
struct line_selection {
  bool invert = false;
  std::uint64_t most = unlimited;  ///< In each input.
  /// Lines of context. Even 0 asks for a separator between groups.
  std::optional<std::uint64_t> before;
  std::optional<std::uint64_t> after;

  [[nodiscard]] bool has_context() const { return before || after; }
};

struct scan_request {
  std::vector<rule_source> sources;  ///< In the order given, which decides the ids.
  io::rule_options syntax;           ///< Less what the formats decide.
  bool by_line = false;
  bool multiline = false;
  bool skip_unsupported = false;
  scan::options choices;
  bool tune = false;
  bool explain = false;
  scan_format format = scan_format::lines;  ///< It is `lines` wherever there is a summary.
  cli::summary summary = summary::none;
  line_selection selection;
  // A summary overrides these four too.
  bool only_matching = false;
  bool with_groups = false;
  std::optional<std::string> replacement;
  bool passthru = false;
  bool raw = false;
  bool recursive = false;
  walk_options walk;
  std::vector<std::string> paths;

  /// Whether the results say in which lines the matches are, and not at which offsets.
  [[nodiscard]] bool tells_lines() const {
    return format == scan_format::lines || (format == scan_format::rules && by_line);
  }

  [[nodiscard]] bool numbers_lines() const {
    return tells_lines() && summary == summary::none && !passthru;
  }

  [[nodiscard]] bool wants_groups() const { return format == scan_format::groups || with_groups; }

  /// Whether the results are made of Perl's matches for every rule, and not of ends.
  [[nodiscard]] bool prints_matches() const {
    return format == scan_format::matches || wants_groups() || only_matching || replacement ||
           passthru;
  }
};

}  // namespace vyre::cli
