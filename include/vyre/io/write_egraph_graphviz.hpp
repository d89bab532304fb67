// Writes an e-graph for Graphviz.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/detail/encoding.hpp>
#include <vyre/io/detail/written_names.hpp>
#include <vyre/io/serialized_egraph.hpp>

namespace vyre::io {
namespace detail {

/// In quotes, Graphviz still gives meanings to `\N` and `&lt;`, and limits a string's length.
inline std::string graphviz_string(std::string_view name) {
  constexpr std::size_t longest_piece = 4096;
  require_utf8(name);
  std::string printable;
  vyre::detail::append_printable(name, printable);
  std::string text{'"'};
  std::size_t piece_start = 0;
  for (const char each : printable) {
    if (text.size() - piece_start > longest_piece && starts_character(each)) {
      piece_start = text.append("\" + \"").size();
    }
    if (each == '"' || each == '\\') text += '\\';
    text.append(1, each).append(each == '&' ? "amp;" : "");
  }
  return text += '"';
}

}  // namespace detail

/// As `write_egraph_json`. A class is a cluster, bold if it is a root, and a subsumed node is grey.
template <class Write>
void write_egraph_graphviz(const serialized_egraph& file, Write&& write) {
  using std::to_string;
  const host_egraph& graph = file.graph;
  const detail::first_nodes first{graph};
  std::vector<bool> is_root(graph.class_count);
  for (const egraph::class_id root : graph.roots) is_root[root] = true;

  write("digraph egraph {\n  compound=true;\n  node [shape=box, style=rounded];\n");
  for (std::uint32_t node = 0; node < graph.nodes(); ++node) {
    // A cluster that is opened again goes on, so a class's nodes need not be adjacent.
    const egraph::class_id id = graph.classes[node];
    if (node == 0 || graph.classes[node - 1] != id) {
      write("  subgraph cluster_" + to_string(id) +
            " {\n    label=" + detail::graphviz_string(detail::id_in(file.class_ids, id)) +
            (is_root[id] ? "; style=bold;\n" : "; style=dashed;\n"));
    }
    const bool subsumed = !file.subsumed.empty() && file.subsumed[node];
    write("    n" + to_string(node) +
          " [label=" + detail::graphviz_string(file.operators[graph.operators[node]]) +
          (subsumed ? ", color=grey, fontcolor=grey];\n" : "];\n"));
    if (node + 1 == graph.nodes() || graph.classes[node + 1] != id) write("  }\n");
  }
  for (std::uint32_t node = 0; node < graph.nodes(); ++node) {
    std::uint32_t position = 0;
    for (const egraph::class_id child : graph.children_of(node)) {
      // Graphviz cannot end an edge at the cluster in which it starts.
      write("  n" + to_string(node) + " -> n" + to_string(first[child]) +
            " [taillabel=" + to_string(position++) +
            (child == graph.classes[node] ? "" : ", lhead=cluster_" + to_string(child)) + "];\n");
    }
  }
  write("}\n");
}

}  // namespace vyre::io
