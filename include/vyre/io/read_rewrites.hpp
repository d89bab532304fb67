// Rewrites and terms in egg's syntax, one a line. The manual gives the format. Those that
// are used together are read with one table of operators.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/egraph/rewrite.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::io {

/// `NAME: LEFT <=> RIGHT` gives two rewrites, the second named `NAME-rev`. Throws errc::syntax or
/// errc::limit_exceeded at `name`, a line and a column; `operators` may have grown by then.
[[nodiscard]] std::vector<egraph::rewrite> parse_rewrites(std::string contents,
                                                          std::string_view name,
                                                          name_table& operators);

/// Each term is a root. Each atom is a node in a class of its own, until a closure merges the equal
/// ones. Throws as `parse_rewrites` does.
[[nodiscard]] host_egraph parse_terms(std::string contents, std::string_view name,
                                      name_table& operators);

/// `path` and `max_bytes` are as for `read_file`.
[[nodiscard]] inline std::vector<egraph::rewrite> read_rewrites(
    const std::string& path, name_table& operators, std::uint64_t max_bytes = unlimited) {
  return parse_rewrites(read_file(path, max_bytes), path, operators);
}

[[nodiscard]] inline host_egraph read_terms(const std::string& path, name_table& operators,
                                            std::uint64_t max_bytes = unlimited) {
  return parse_terms(read_file(path, max_bytes), path, operators);
}

}  // namespace vyre::io
