// Reads the facts of a knowledge graph, and pairs of its entities as examples. Both are edge lists
// whose rows have a fixed number of fields. The manual gives the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/memory_resource.hpp>
#include <vyre/io/edge_list.hpp>
#include <vyre/io/name_table.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/table_options.hpp>

namespace vyre::io {

/// Rows of `head relation tail`, or N-Triples: entities are the nodes, and relations the kinds.
/// Throws errc::syntax at `name` and a line, and errc::invalid_argument for bad options.
[[nodiscard]] edge_list parse_triples(std::string contents, std::string_view name,
                                      const table_options& options = {});

/// The triples in what `read_file(path, max_bytes)` gives.
[[nodiscard]] inline edge_list read_triples(const std::string& path,
                                            const table_options& options = {},
                                            std::uint64_t max_bytes = unlimited) {
  return parse_triples(read_file(path, max_bytes), path, options);
}

/// An element for each row, in the file's order.
struct pair_list {
  /// Stands for every name that is not among the entities, so it is in no fact.
  static constexpr std::uint32_t unknown = UINT32_MAX;

  std::vector<std::uint32_t> heads;
  std::vector<std::uint32_t> tails;
  std::vector<std::string> warnings;
  /// True for a positive example. Empty if the file has no label column.
  std::vector<bool> labels{};
};

/// Rows of `head tail`, numbered as in `entities`. Throws as `parse_triples` does.
[[nodiscard]] pair_list parse_pairs(std::string contents, std::string_view name,
                                    const name_table& entities, const table_options& options = {});

/// The pairs in what `read_file(path, max_bytes)` gives.
[[nodiscard]] inline pair_list read_pairs(const std::string& path, const name_table& entities,
                                          const table_options& options = {},
                                          std::uint64_t max_bytes = unlimited) {
  return parse_pairs(read_file(path, max_bytes), path, entities, options);
}

}  // namespace vyre::io
