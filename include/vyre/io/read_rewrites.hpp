// Rewrites, terms and goals in egg's syntax, one a line. The manual gives the format. Those that
// are used together are read with one table of operators.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/egraph/ruleset.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::io {

/// A goal as its line has it.
struct stated_goal {
  std::string text;
  egraph::term left;
};

/// A file of terms that may have goals and unions. Classes are those of `terms`.
struct problem {
  host_egraph terms;  ///< The roots are the terms alone on a line, and the goals' left sides.
  std::vector<egraph::class_pair> unions{};
  std::vector<egraph::goal> goals{};
  std::vector<stated_goal> statements{};  ///< Beside `goals`.
  /// The error to throw if numbers are to be constants, for the first that cannot be one.
  std::optional<error> bad_constant{};
};

/// `NAME: LEFT <=> RIGHT` gives two rewrites, the second named `NAME-rev`. Throws errc::syntax or
/// errc::limit_exceeded at `name`, a line and a column; `operators` may have grown by then.
[[nodiscard]] egraph::ruleset parse_ruleset(std::string contents, std::string_view name,
                                            name_table& operators);

/// The same for a text without directives.
[[nodiscard]] std::vector<egraph::rewrite> parse_rewrites(std::string contents,
                                                          std::string_view name,
                                                          name_table& operators);

/// Each atom is a node in a class of its own, until a closure merges the equal ones. Throws as
/// `parse_ruleset` does.
[[nodiscard]] problem parse_problem(std::string contents, std::string_view name,
                                    name_table& operators);

/// The same for a text without goals and unions.
[[nodiscard]] host_egraph parse_terms(std::string contents, std::string_view name,
                                      name_table& operators);

/// `path` and `max_bytes` are as for `read_file`.
[[nodiscard]] inline egraph::ruleset read_ruleset(const std::string& path, name_table& operators,
                                                  std::uint64_t max_bytes = unlimited) {
  return parse_ruleset(read_file(path, max_bytes), path, operators);
}

[[nodiscard]] inline std::vector<egraph::rewrite> read_rewrites(
    const std::string& path, name_table& operators, std::uint64_t max_bytes = unlimited) {
  return parse_rewrites(read_file(path, max_bytes), path, operators);
}

[[nodiscard]] inline problem read_problem(const std::string& path, name_table& operators,
                                          std::uint64_t max_bytes = unlimited) {
  return parse_problem(read_file(path, max_bytes), path, operators);
}

[[nodiscard]] inline host_egraph read_terms(const std::string& path, name_table& operators,
                                            std::uint64_t max_bytes = unlimited) {
  return parse_terms(read_file(path, max_bytes), path, operators);
}

}  // namespace vyre::io
