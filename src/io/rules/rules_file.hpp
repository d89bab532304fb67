// Tells a file of delimited rules from one of plain patterns, and reads the former.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/rule_list.hpp>

#include "io/rules/rule_line.hpp"

namespace vyre::io::detail {

/// Its errors are errc::syntax, at the file's name and a line.
class rules_file {
 public:
  struct delimited_rule {
    rule_line parts;
    std::uint32_t number;  ///< If it has one.
    std::string origin;
  };

  rules_file(std::string contents, std::string_view name, const rule_options& options);
  rules_file(const rules_file&) = delete;
  rules_file& operator=(const rules_file&) = delete;

  [[nodiscard]] bool is_delimited() const { return delimited_; }

  /// Those that hold a rule or a pattern.
  [[nodiscard]] std::span<const typed_line> lines() const { return lines_; }

  [[nodiscard]] std::string origin(const typed_line& line) const {
    return line_place(name_, line.number);
  }

  [[nodiscard]] delimited_rule read_delimited(const typed_line& line) const;

  /// For what is read as the format says, but probably not as it was meant.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  [[nodiscard]] bool seems_delimited(std::span<const typed_line> uncommented,
                                     bool fixed_strings) const;

  std::string name_;
  typed_text text_;
  std::vector<typed_line> lines_;
  bool guessed_;
  bool delimited_;
};

}  // namespace vyre::io::detail
