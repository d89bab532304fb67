// Reads a graph from an edge list, N-Triples or a Matrix Market file. The manual gives the
// formats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/memory_resource.hpp>
#include <vyre/io/edge_list.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/table_options.hpp>

namespace vyre::io {

/// The graph in `contents`, whose first lines or `name` show the format.
/// Throws errc::syntax or errc::unsupported at `name` and a line, and errc::invalid_argument for
/// bad options.
[[nodiscard]] edge_list parse_graph(std::string contents, std::string_view name,
                                    const table_options& options = {});

/// The graph in what `read_file(path, max_bytes)` gives.
[[nodiscard]] inline edge_list read_graph(const std::string& path,
                                          const table_options& options = {},
                                          std::uint64_t max_bytes = unlimited) {
  return parse_graph(read_file(path, max_bytes), path, options);
}

}  // namespace vyre::io
