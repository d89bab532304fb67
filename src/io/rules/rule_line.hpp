// The syntax of one delimited rule: `ID:/regex/flags`, `NAME:/regex/flags` or `/regex/flags`.
#pragma once

#include <optional>
#include <string_view>

namespace vyre::io::detail {

/// A line that starts as a delimited rule does.
struct rule_line {
  std::string_view label;  ///< Digits, a name, or nothing.
  std::string_view regex;
  /// None without a closing slash. The compiler checks them.
  std::optional<std::string_view> flags;

  [[nodiscard]] bool is_numbered() const;
  [[nodiscard]] bool is_named() const { return !label.empty() && !is_numbered(); }

  /// Whether it is closed, and no more than `typos` of what follows are not flags.
  [[nodiscard]] bool has_flags(unsigned typos = 0) const;

  /// Whether the regex holds a slash with no backslash before it, as a path would.
  [[nodiscard]] bool has_bare_slash() const;

  /// Whether the regex seems to have run on into a comment, as it does in `1:/a/i # and/or`.
  [[nodiscard]] bool swallows_comment() const;
};

std::optional<rule_line> read_rule_line(std::string_view line);

}  // namespace vyre::io::detail
