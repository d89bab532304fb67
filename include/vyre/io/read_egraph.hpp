// Reads the JSON of egraph-serialize. The manual gives the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/io/read_file.hpp>
#include <vyre/io/serialized_egraph.hpp>

namespace vyre::io {

/// Keeps every node. Nodes and classes are numbered as they first appear in `nodes`. Throws
/// errc::syntax or errc::limit_exceeded at `name`, a line and a column.
[[nodiscard]] serialized_egraph parse_egraph(std::string contents, std::string_view name);

/// `path` and `max_bytes` are as for `read_file`.
[[nodiscard]] inline serialized_egraph read_egraph(const std::string& path,
                                                   std::uint64_t max_bytes = unlimited) {
  return parse_egraph(read_file(path, max_bytes), path);
}

}  // namespace vyre::io
