// The syntax of one delimited rule: `ID:/regex/flags`, `NAME:/regex/flags` or `/regex/flags`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include <vyre/io/detail/typed_text.hpp>

#include "automata/condition.hpp"
#include "regex/syntax_modes.hpp"

namespace vyre::io::detail {

using regex::flag_letters;

inline constexpr std::string_view decimal_digits = "0123456789";

inline bool is_word_byte(char byte) {
  return automata::kind_of(static_cast<unsigned char>(byte)) == automata::kinds::word;
}

/// The number or the name that `line` starts with. One letter is no name, but a drive.
inline std::string_view label_of(std::string_view line) {
  const std::string_view number = line.substr(0, line.find_first_not_of(decimal_digits));
  if (!number.empty() || line.empty() || !is_word_byte(line[0])) return number;
  const auto is_in_name = [](char byte) {
    return is_word_byte(byte) || byte == '.' || byte == '-';
  };
  const std::string_view name{line.begin(), std::ranges::find_if_not(line, is_in_name)};
  return name.size() > 1 ? name : "";
}

/// A line that starts as a delimited rule does.
struct rule_line {
  std::string_view label;  ///< Digits, a name, or nothing.
  std::string_view regex;
  /// None without a closing slash. The compiler checks them.
  std::optional<std::string_view> flags;

  [[nodiscard]] bool is_numbered() const {
    return !label.empty() && decimal_digits.find(label[0]) != std::string_view::npos;
  }

  [[nodiscard]] bool is_named() const { return !label.empty() && !is_numbered(); }

  /// Whether it is closed, and no more than `typos` of what follows are not flags.
  [[nodiscard]] bool has_flags(unsigned typos = 0) const {
    const auto is_typo = [](char byte) {
      return flag_letters.find(byte) == std::string_view::npos;
    };
    return flags && std::ranges::all_of(*flags, is_word_byte) &&
           std::ranges::count_if(*flags, is_typo) <= typos;
  }

  /// Whether the regex holds a slash with no backslash before it, as a path would.
  [[nodiscard]] bool has_bare_slash() const {
    for (std::size_t index = 0; index < regex.size(); index += regex[index] == '\\' ? 2 : 1) {
      if (regex[index] == '/') return true;
    }
    return false;
  }

  /// Whether the regex seems to have run on into a comment, as it does in `1:/a/i # and/or`.
  [[nodiscard]] bool swallows_comment() const {
    for (std::size_t slash = regex.find('/'); slash != std::string_view::npos;
         slash = regex.find('/', slash + 1)) {
      const std::size_t gap = regex.find_first_not_of(flag_letters, slash + 1);
      const std::size_t hash = regex.find_first_not_of(blanks, gap);
      if (hash != gap && hash != std::string_view::npos && regex[hash] == '#') return true;
    }
    return false;
  }
};

inline std::optional<rule_line> read_rule_line(std::string_view line) {
  line = skip_blanks(line);
  rule_line rule{label_of(line), {}, std::nullopt};
  line.remove_prefix(rule.label.size());
  if (rule.is_named() && line.starts_with("://")) return std::nullopt;  // A URL.
  for (const char mark : std::string_view{rule.label.empty() ? "/" : ":/"}) {
    line = skip_blanks(line);
    if (!line.starts_with(mark)) return std::nullopt;
    line.remove_prefix(1);
  }
  const std::size_t slash = line.rfind('/');
  rule.regex = line.substr(0, slash);
  if (slash == std::string_view::npos) return rule;
  const std::string_view tail = line.substr(slash + 1);
  rule.flags = trim_blanks(tail.substr(0, tail.find('#')));
  return rule;
}

}  // namespace vyre::io::detail
