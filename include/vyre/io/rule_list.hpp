// Gathers rules from rules files and lone patterns, and remembers where each came from, so that a
// refusal by the compiler can name the file and line. docs/cli.md gives the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::io {

/// What the lines of a rules file are.
enum class rules_format : std::uint8_t {
  automatic,
  plain,      ///< Patterns, as for `grep -f`.
  delimited,  ///< `ID:/regex/flags`, `NAME:/regex/flags` or `/regex/flags`.
};

struct rule_options {
  bool caseless = false;       ///< Add flag `i`.
  bool fixed_strings = false;  ///< A pattern is text to find, not a regex.
  /// Plain patterns work on bytes, and no rule need be valid UTF-8.
  bool bytes = false;
  scan::extent extent = scan::extent::any;
  bool plain_by_line = false;  ///< Each line is a subject of its own, for plain patterns.
  bool delimited_by_line = false;
  rules_format format = rules_format::automatic;
};

class rule_list {
 public:
  explicit rule_list(rule_options options = {}) : options_{options} {}

  /// Adds a plain pattern, which means what it means in ripgrep.
  void add_pattern(std::string_view pattern, std::string origin);

  /// Adds the `contents` of a rules file. Throws errc::syntax or errc::limit_exceeded at `name` and
  /// a line, and then adds nothing.
  void add_file(std::string contents, std::string_view name);

  /// In the order in which they were added, ready for `scan::compile`. Those without a number count
  /// from 0. Where numbers and names meet, the ids only keep that order, and each rule's `name`
  /// says how it was written.
  [[nodiscard]] std::span<const scan::rule> rules() const { return rules_; }

  /// `FILE:LINE`, or the origin given with a pattern, for an index such as an error's `item()`.
  [[nodiscard]] const std::string& origin(std::size_t index) const {
    return notes_.at(index).origin;
  }

  /// A message for each thing that was read as the format says but probably not as it was meant.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  enum class label : std::uint8_t { none, number, name };

  struct note {
    std::string origin;
    label written;
    std::uint32_t number;  ///< As written or counted.
  };

  void add(scan::rule rule, label written, std::string origin);
  void add_plain(std::string_view pattern, std::string origin);
  void keep_names_apart();

  rule_options options_;
  std::vector<scan::rule> rules_;
  std::vector<note> notes_;
  std::vector<std::string> warnings_;
  std::map<std::string, std::uint32_t, std::less<>> numbers_by_name_;
  std::uint32_t counted_ = 0;
  bool has_numbers_ = false;
};

}  // namespace vyre::io
