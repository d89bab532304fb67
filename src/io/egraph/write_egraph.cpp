#include <vyre/io/write_egraph.hpp>

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/encoding.hpp>

namespace vyre::io::detail {
namespace {

void require_utf8(std::string_view name) {
  if (is_utf8(name)) return;
  throw error{errc::invalid_argument, vyre::detail::in_quotes(name), "the name is not valid UTF-8",
              "convert it before the e-graph is written"};
}

std::string id_in(const name_table& ids, std::uint32_t number) {
  return ids.empty() ? std::to_string(number) : std::string{ids[number]};
}

/// Both formats point at a class through one of its nodes.
std::vector<std::uint32_t> first_nodes(const host_egraph& graph) {
  std::vector<std::uint32_t> first(graph.class_count, egraph::none);
  for (std::uint32_t node = graph.nodes(); node-- != 0;) first[graph.classes[node]] = node;
  const auto require_node = [&](egraph::class_id id) {
    if (id < first.size() && first[id] != egraph::none) return;
    throw error{errc::invalid_argument, "class " + std::to_string(id),
                "it is a child or a root, but has no node", "give it a node"};
  };
  for (const egraph::class_id id : graph.children) require_node(id);
  for (const egraph::class_id id : graph.roots) require_node(id);
  return first;
}

/// In quotes, Graphviz still gives meanings to `\N` and `&lt;`, and limits a string's length.
std::string graphviz_string(std::string_view name) {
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

std::string json_string(std::string_view name) {
  require_utf8(name);
  return nlohmann::json(name).dump();
}

std::string json_cost(const serialized_egraph& file, std::uint32_t node) {
  const double cost = file.costs.empty() ? 1 : file.costs[node];
  if (std::isfinite(cost)) return nlohmann::json(cost).dump();
  if (cost > 0) return "null";
  throw error{errc::invalid_argument, "node " + std::to_string(node),
              "its cost is minus infinity or not a number", "give it a number, or infinity"};
}

std::string json_node(const serialized_egraph& file, std::span<const std::uint32_t> first,
                      std::uint32_t node) {
  const host_egraph& graph = file.graph;
  std::string text = json_string(id_in(file.node_ids, node));
  text.append(": {\"op\": ").append(json_string(file.operators[graph.operators[node]]));
  text.append(", \"children\": [");
  const char* separator = "";
  for (const egraph::class_id child : graph.children_of(node)) {
    text.append(separator).append(json_string(id_in(file.node_ids, first[child])));
    separator = ", ";
  }
  text.append("], \"eclass\": ").append(json_string(id_in(file.class_ids, graph.classes[node])));
  text.append(", \"cost\": ").append(json_cost(file, node));
  if (!file.subsumed.empty() && file.subsumed[node]) text.append(", \"subsumed\": true");
  return text += '}';
}

}  // namespace

void write_json(const serialized_egraph& file, const text_sink& write) {
  const std::vector<std::uint32_t> first = first_nodes(file.graph);
  const char* separator = "";
  const auto begin = [&](const char* opening) {
    write(opening);
    separator = "\n    ";
  };
  const auto add = [&](const std::string& member) {
    write(separator);
    write(member);
    separator = ",\n    ";
  };
  const auto class_name = [&](egraph::class_id id) {
    return json_string(id_in(file.class_ids, id));
  };
  begin("{\n  \"nodes\": {");
  for (std::uint32_t node = 0; node < file.graph.nodes(); ++node) {
    add(json_node(file, first, node));
  }
  begin("\n  },\n  \"root_eclasses\": [");
  for (const egraph::class_id root : file.graph.roots) add(class_name(root));
  begin("\n  ],\n  \"class_data\": {");
  for (const auto& [id, data] : file.class_data) {
    std::string members;
    for (const auto& [key, value] : data) {
      members.append(members.empty() ? "" : ", ").append(json_string(key));
      members.append(": ").append(json_string(value));
    }
    add(class_name(id) + ": {" + members + '}');
  }
  write("\n  }\n}\n");
}

void write_graphviz(const serialized_egraph& file, const text_sink& write) {
  using std::to_string;
  const host_egraph& graph = file.graph;
  const std::vector<std::uint32_t> first = first_nodes(graph);
  std::vector<bool> is_root(graph.class_count);
  for (const egraph::class_id root : graph.roots) is_root[root] = true;

  write("digraph egraph {\n  compound=true;\n  node [shape=box, style=rounded];\n");
  for (std::uint32_t node = 0; node < graph.nodes(); ++node) {
    // A cluster that is opened again goes on, so a class's nodes need not be adjacent.
    const egraph::class_id id = graph.classes[node];
    if (node == 0 || graph.classes[node - 1] != id) {
      write("  subgraph cluster_" + to_string(id) +
            " {\n    label=" + graphviz_string(id_in(file.class_ids, id)) +
            (is_root[id] ? "; style=bold;\n" : "; style=dashed;\n"));
    }
    const bool subsumed = !file.subsumed.empty() && file.subsumed[node];
    write("    n" + to_string(node) +
          " [label=" + graphviz_string(file.operators[graph.operators[node]]) +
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

}  // namespace vyre::io::detail
