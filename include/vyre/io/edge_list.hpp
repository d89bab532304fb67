// A graph as a file gives it: host arrays with an element for each edge, in the file's order, and
// the names of its nodes and kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/name_table.hpp>

namespace vyre::io {

struct edge_list {
  std::uint32_t nodes = 0;
  std::vector<std::uint32_t> sources;
  std::vector<std::uint32_t> targets;
  /// Indices into `kind_names`, not masks. Both are empty if the file has no kinds.
  std::vector<std::uint32_t> kinds;
  /// Empty for a matrix, which calls node v by the number v + 1.
  name_table node_names;
  name_table kind_names;
  /// A message for each thing that was read as the format says but perhaps not as it was meant.
  std::vector<std::string> warnings;
  /// The names are terms of N-Triples, each in one spelling. The functions below take any other
  /// too, and an IRI without its brackets.
  bool has_rdf_names = false;

  /// As the file has it, less quoting.
  [[nodiscard]] std::string name_of(std::uint32_t node) const {
    return node_names.empty() ? std::to_string(node + 1) : std::string{node_names[node]};
  }

  /// These two throw errc::invalid_argument at `place`, with close spellings.
  [[nodiscard]] std::uint32_t node_named(std::string_view name, std::string_view place = {}) const;
  [[nodiscard]] std::uint32_t kind_named(std::string_view name, std::string_view noun = "kind",
                                         std::string_view place = {}) const;
  [[nodiscard]] std::optional<std::uint32_t> find_kind(std::string_view name) const;
};

}  // namespace vyre::io
