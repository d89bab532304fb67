// Gathers rules from rules files and lone patterns, and remembers where each came from, so that a
// refusal by the compiler can name the file and line. docs/cli.md gives the format.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/detail/rule_line.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::io {

/// These apply to every rule, numbered or plain.
struct rule_options {
  bool caseless = false;       ///< Add flag `i`.
  bool fixed_strings = false;  ///< A pattern is text to find, not a regex.
};

class rule_list {
 public:
  explicit rule_list(rule_options options = {}) : options_{options} {}

  /// Adds a plain pattern. These count from 0 and are read as grep would: they get flag `m`, and
  /// flag `8` if they hold UTF-8 beyond ASCII.
  void add_pattern(std::string_view pattern, std::string origin) {
    const bool unicode =
        !std::all_of(pattern.begin(), pattern.end(), detail::is_ascii) && detail::is_utf8(pattern);
    add({plain_patterns_++, std::string{pattern}, unicode ? "m8" : "m"}, std::move(origin));
  }

  /// Adds the `contents` of a rules file: `ID:/regex/flags` lines, or plain patterns. Throws
  /// errc::syntax or errc::limit_exceeded at `name` and a line, and then adds nothing.
  void add_file(std::string contents, std::string_view name) {
    const detail::typed_text text{std::move(contents), name};
    std::vector<detail::typed_line> lines;
    for (auto cursor = text.lines(); const auto line = cursor.next();) lines.push_back(*line);
    const auto first = std::find_if(lines.begin(), lines.end(),
                                    [](const auto& line) { return !line.is_comment(); });
    const bool numbered = first != lines.end() && detail::split_head(first->text);
    check_count(lines, numbered, name);
    if (numbered) {
      add_numbered({first, lines.end()}, name);
    } else if (first != lines.end() || lines.empty() || options_.fixed_strings) {
      add_plain(lines, name);
    } else {
      throw error{
          errc::syntax, detail::line_place(name, lines.front().number),
          "every line starts with #, so there are no rules, or these are plain patterns",
          R"(add a rule; for patterns, write the first # as \#, or use fixed strings (-F))"};
    }
  }

  /// In the order in which they were added, ready for `scan::compile`.
  [[nodiscard]] std::span<const scan::rule> rules() const { return rules_; }

  /// `FILE:LINE`, or the origin given with a pattern, for an index such as an error's `item()`.
  [[nodiscard]] const std::string& origin(std::size_t index) const { return origins_.at(index); }

  /// A message for each thing that was read as the format says but probably not as it was meant.
  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all = warnings_;
    if (lowest_numbered_ && rules_[*lowest_numbered_].id < plain_patterns_) {
      all.push_back(detail::warning(
          origins_[*lowest_numbered_],
          "plain patterns count from 0, so one of them shares this rule's id",
          "to tell their matches apart, number the rules from " + std::to_string(plain_patterns_)));
    }
    return all;
  }

 private:
  // Before any line is parsed, so that a file far past the limit costs little more than its size.
  void check_count(std::span<const detail::typed_line> lines, bool numbered,
                   std::string_view name) const {
    std::size_t count = rules_.size();
    for (const detail::typed_line& line : lines) {
      if ((numbered && line.is_comment()) || ++count <= regex::limits::rules) continue;
      throw error{errc::limit_exceeded, detail::line_place(name, line.number),
                  "there are more than " + std::to_string(regex::limits::rules) + " rules",
                  "split them into several files, and scan with each in turn"};
    }
  }

  void add_numbered(std::span<const detail::typed_line> lines, std::string_view name) {
    std::vector<std::pair<scan::rule, std::string>> parsed;
    for (const detail::typed_line& line : lines) {
      if (line.is_comment()) continue;
      parsed.emplace_back(detail::parse_rule(line, name, lines.front().number),
                          detail::line_place(name, line.number));
    }
    for (auto& [rule, origin] : parsed) {
      if (detail::swallows_comment(rule.pattern)) {
        warnings_.push_back(
            detail::warning(origin, "the regex runs to the last /, past a #",
                            R"(give a comment its own line, or write the # as \#)"));
      }
      if (!lowest_numbered_ || rule.id < rules_[*lowest_numbered_].id) {
        lowest_numbered_ = rules_.size();
      }
      add(std::move(rule), std::move(origin));
    }
  }

  void add_plain(std::span<const detail::typed_line> lines, std::string_view name) {
    const auto warn_once = [&](auto applies, std::string_view cause, std::string_view remedy) {
      const auto line = std::find_if(lines.begin(), lines.end(),
                                     [&](const auto& each) { return applies(each.text); });
      if (line == lines.end()) return;
      warnings_.push_back(detail::warning(detail::line_place(name, line->number), cause, remedy));
    };
    warn_once([](std::string_view text) { return detail::split_head(text).has_value(); },
              "this looks like ID:/regex/flags, but the file starts as one of plain patterns",
              "if a title comes first, start it with #");
    warn_once([](std::string_view text) { return text.ends_with(' ') || text.ends_with('\t'); },
              "the blank at the end of this line is part of the pattern",
              "remove it or, if it is meant, write it in a regex as [ ] or \\t");
    for (const detail::typed_line& line : lines) {
      add_pattern(line.text, detail::line_place(name, line.number));
    }
  }

  static std::string regex_for_literal(std::string_view text) {
    constexpr std::string_view special = R"(\^$.|?*+()[]{})";
    std::string regex;
    for (const char byte : text) {
      if (special.find(byte) != std::string_view::npos) regex += '\\';
      regex += byte;
    }
    return regex;
  }

  void add(scan::rule rule, std::string origin) {
    if (options_.fixed_strings) rule.pattern = regex_for_literal(rule.pattern);
    if (options_.caseless) rule.flags += 'i';
    rules_.push_back(std::move(rule));
    origins_.push_back(std::move(origin));
  }

  rule_options options_;
  std::vector<scan::rule> rules_;
  std::vector<std::string> origins_;
  std::vector<std::string> warnings_;
  std::uint32_t plain_patterns_ = 0;
  std::optional<std::size_t> lowest_numbered_;  // The index of the lowest id that a file gave.
};

}  // namespace vyre::io
