// Parts: an edge list, and its options. What is read must come back from a quoted CSV file.
#include <string>
#include <string_view>

#include <vyre/io/read_graph.hpp>

#include "harness.hpp"
#include "tables.hpp"

bool vyre::fuzz::test_input(std::string_view input) {
  if (has_nul_in_ntriples(input)) return false;
  const std::string_view table = take_part(input);
  const io::table_options options = take_table_options(input);
  check_reader(table, [&](const std::string& text) {
    const io::edge_list edges = io::parse_graph(text, file, options);
    if (edges.node_names.empty()) {
      check_numbered_edges(edges);
      return as_csv(edges);
    }
    check_named_edges(edges, text);
    std::string rows = as_csv(edges);
    const auto again = [&] {
      return io::parse_graph(rows, file, {.header = false, .separator = ','});
    };
    require_equal(as_csv(accepted(again)), rows);
    for (const std::string& warning : edges.warnings) rows += warning;
    return rows;
  });
  return true;
}
