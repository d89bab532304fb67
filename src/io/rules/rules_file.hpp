// Tells a file of delimited rules from one of plain patterns, and reads the former.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/rule_list.hpp>

#include "io/rules/rule_line.hpp"
#include "regex/syntax_modes.hpp"

namespace vyre::io::detail {

/// Its errors are errc::syntax, at the file's name and a line.
class rules_file {
 public:
  struct delimited_rule {
    rule_line parts;
    std::uint32_t number;  ///< If it has one.
    std::string origin;
  };

  rules_file(std::string contents, std::string_view name, const rule_options& options)
      : name_{name},
        text_{std::move(contents), name},
        guessed_{options.format == rules_format::automatic},
        delimited_{options.format == rules_format::delimited} {
    for (auto cursor = text_.lines(); const auto line = cursor.next();) lines_.push_back(*line);
    std::vector<typed_line> uncommented;
    std::ranges::remove_copy_if(lines_, std::back_inserter(uncommented), &typed_line::is_comment);
    if (guessed_ && !uncommented.empty()) {
      delimited_ = seems_delimited(uncommented, options.fixed_strings);
    } else if (guessed_ && !lines_.empty() && !options.fixed_strings) {
      throw error{errc::syntax, origin(lines_.front()),
                  "every line starts with #, so there are no rules, or these are plain patterns",
                  "add a rule, or use --rules-format plain"};
    }
    if (delimited_) lines_ = std::move(uncommented);
  }

  rules_file(const rules_file&) = delete;
  rules_file& operator=(const rules_file&) = delete;

  [[nodiscard]] bool is_delimited() const { return delimited_; }

  /// Those that hold a rule or a pattern.
  [[nodiscard]] std::span<const typed_line> lines() const { return lines_; }

  [[nodiscard]] std::string origin(const typed_line& line) const {
    return line_place(name_, line.number);
  }

  [[nodiscard]] delimited_rule read_delimited(const typed_line& line) const {
    const auto refusal = [&](std::string_view cause, std::string remedy) {
      if (guessed_) remedy += "; for plain patterns, use --rules-format plain";
      return error{errc::syntax, origin(line), cause, remedy};
    };
    const std::optional<rule_line> parts = read_rule_line(line.text);
    if (!parts) {
      const std::string reason = ", as line " + std::to_string(lines_.front().number) + " is";
      throw refusal("this line is not ID:/regex/flags" + (guessed_ ? reason : ""),
                    "write it so, or start it with # to make it a comment");
    }
    const std::string_view label = parts->label;
    const auto number = number_in<std::uint32_t>(parts->is_numbered() ? label : "0");
    if (!number)
      throw refusal("the id " + in_quotes(label) + " is too large", "use 0 to 4294967295");
    if (!parts->flags) throw refusal("the regex has no closing /", "write the rule on one line");
    return {*parts, *number, origin(line)};
  }

  /// For what is read as the format says, but probably not as it was meant.
  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    if (delimited_) {
      for (const typed_line& line : lines_) {
        if (!read_delimited(line).parts.swallows_comment()) continue;
        all.push_back(warning(origin(line), "the regex runs to the last /, past a #",
                              R"(give a comment its own line, or write the # as \#)"));
      }
      return all;
    }
    const auto warn_once = [&](auto applies, std::string_view cause, std::string_view remedy) {
      const auto line = std::ranges::find_if(lines_, applies, &typed_line::text);
      if (line != lines_.end()) all.push_back(warning(origin(*line), cause, remedy));
    };
    const auto looks_delimited = [&](std::string_view text) {
      const std::optional<rule_line> rule = read_rule_line(text);
      if (!rule || !guessed_) return false;
      if (rule->is_numbered() || (rule->is_named() && rule->has_flags())) return true;
      // JavaScript's flags and PCRE's are near misses, and no path ends in them alone.
      const std::string_view flags = rule->flags.value_or("");
      const std::string letters = std::string{regex::flag_letters} + "guyUADJ";
      return !flags.empty() && flags.find_first_not_of(letters) == std::string_view::npos &&
             !rule->has_bare_slash();
    };
    warn_once(looks_delimited,
              "this looks like a delimited rule, but the file is read as one of plain patterns",
              "if a title comes first, start it with #; or choose with --rules-format");
    warn_once([](std::string_view text) { return text.ends_with(' ') || text.ends_with('\t'); },
              "the blank at the end of this line is part of the pattern",
              "remove it or, if it is meant, write it in a regex as [ ] or \\t");
    return all;
  }

 private:
  [[nodiscard]] bool seems_delimited(std::span<const typed_line> uncommented,
                                     bool fixed_strings) const {
    const std::optional<rule_line> first = read_rule_line(uncommented[0].text);
    if (!first) return false;
    // A name with a mistyped flag is worth an error, but `host:/var/log` is a plain pattern.
    if (first->is_numbered() || (first->is_named() && first->has_flags(1))) return true;

    bool any_flag = false;
    bool all_nested = true;
    bool all_rules = true;
    for (const typed_line& line : uncommented) {
      const std::optional<rule_line> rule = read_rule_line(line.text);
      if (!rule) return false;
      if (!rule->label.empty() && rule->has_flags()) return true;
      all_rules = all_rules && rule->has_flags();
      any_flag = any_flag || (rule->flags && !rule->flags->empty());
      all_nested = all_nested && rule->has_bare_slash();
    }
    if (!all_rules || (any_flag && !all_nested)) return all_rules;
    if (fixed_strings) return false;
    throw error{errc::syntax, origin(uncommented[0]),
                "these lines could be /regex/flags, or plain patterns such as paths",
                "say which with --rules-format plain|delimited"};
  }

  std::string name_;
  typed_text text_;
  std::vector<typed_line> lines_;
  bool guessed_;
  bool delimited_;
};

}  // namespace vyre::io::detail
