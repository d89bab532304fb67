// One part: a Matrix Market file. What is read must come back from a general pattern matrix.
#include <cstddef>
#include <string>
#include <string_view>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/read_graph.hpp>

#include "harness.hpp"
#include "tables.hpp"

namespace {

std::string as_pattern_matrix(const vyre::io::edge_list& edges) {
  const std::string side = std::to_string(edges.nodes) + ' ';
  std::string text = "%%MatrixMarket matrix coordinate pattern general\n" + side + side +
                     std::to_string(edges.sources.size());
  for (std::size_t edge = 0; edge < edges.sources.size(); ++edge) {
    text += '\n' + edges.name_of(edges.sources[edge]) + ' ' + edges.name_of(edges.targets[edge]);
  }
  return text;
}

}  // namespace

bool vyre::fuzz::test_input(std::string_view input) {
  if (io::detail::lower_case(input).find("%matrixmarket") == std::string::npos) return false;
  if (has_nul_in_ntriples(input)) return false;
  check_reader(input, [&](const std::string& text) {
    const io::edge_list edges = io::parse_graph(text, file);
    if (!edges.node_names.empty()) return std::string{};
    check_numbered_edges(edges);
    std::string matrix = as_pattern_matrix(edges);
    const auto again = [&] { return io::parse_graph(matrix, file); };
    require_equal(as_pattern_matrix(accepted(again)), matrix);
    return matrix;
  });
  return true;
}
