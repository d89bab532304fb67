// The syntax of one line of a rules file, `ID:/regex/flags`.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <vyre/core/error.hpp>
#include <vyre/core/spelling.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/scan/rule.hpp>

namespace vyre::io::detail {

/// A line that starts as a numbered rule does.
struct rule_head {
  std::string_view digits;
  std::string_view rest;  ///< What follows the first slash.
};

inline std::optional<rule_head> split_head(std::string_view line) {
  line = skip_blanks(line);
  const std::string_view digits = line.substr(0, line.find_first_not_of("0123456789"));
  line.remove_prefix(digits.size());
  for (const char mark : {':', '/'}) {
    line = skip_blanks(line);
    if (digits.empty() || !line.starts_with(mark)) return std::nullopt;
    line.remove_prefix(1);
  }
  return rule_head{digits, line};
}

/// The flags in what follows the last slash: all of it but blanks and a comment.
inline std::string_view flags_in(std::string_view tail) {
  tail = skip_blanks(tail.substr(0, tail.find('#')));
  return tail.substr(0, tail.find_last_not_of(blanks) + 1);
}

/// Whether `regex` seems to have run on into a comment, as it does in `1:/a/i # and/or`.
inline bool swallows_comment(std::string_view regex) {
  for (std::size_t slash = regex.find('/'); slash != std::string_view::npos;
       slash = regex.find('/', slash + 1)) {
    const std::size_t gap = regex.find_first_not_of("ism8HV", slash + 1);
    const std::size_t hash = regex.find_first_not_of(blanks, gap);
    if (hash != gap && hash != std::string_view::npos && regex[hash] == '#') return true;
  }
  return false;
}

/// `first` is the line that made this a file of numbered rules. The compiler checks the flags.
inline scan::rule parse_rule(const typed_line& line, std::string_view file, std::size_t first) {
  const auto refusal = [&](std::string_view cause, std::string_view remedy) {
    return error{errc::syntax, line_place(file, line.number), cause, remedy};
  };
  const std::optional<rule_head> head = split_head(line.text);
  if (!head) {
    throw refusal("this line is not ID:/regex/flags, as line " + std::to_string(first) + " is",
                  "write it so, or start it with # to make it a comment");
  }
  std::uint32_t id = 0;
  const std::string_view digits = head->digits;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), id).ec != std::errc{}) {
    throw refusal("the id " + vyre::detail::in_quotes(digits) + " is too large",
                  "use 0 to 4294967295");
  }
  const std::size_t slash = head->rest.rfind('/');
  if (slash == std::string_view::npos) {
    throw refusal("the regex has no closing /",
                  line.number == first
                      ? "add one or, if these are plain patterns, put another of them first"
                      : "write ID:/regex/flags on one line");
  }
  return {id, std::string{head->rest.substr(0, slash)},
          std::string{flags_in(head->rest.substr(slash + 1))}};
}

}  // namespace vyre::io::detail
