// Writes an e-graph as the JSON of egraph-serialize. A program that includes this header needs
// nlohmann-json.
#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/written_names.hpp>
#include <vyre/io/serialized_egraph.hpp>

namespace vyre::io {
namespace detail {

inline std::string json_string(std::string_view name) {
  require_utf8(name);
  return nlohmann::json(name).dump();
}

inline std::string json_cost(const serialized_egraph& file, std::uint32_t node) {
  const double cost = file.costs.empty() ? 1 : file.costs[node];
  if (std::isfinite(cost) && cost >= 0) return nlohmann::json(cost).dump();
  throw error{errc::invalid_argument, "node " + std::to_string(node),
              "its cost is negative or not finite", "give it a finite cost of 0 or more"};
}

inline std::string json_node(const serialized_egraph& file, const first_nodes& first,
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

}  // namespace detail

/// Passes the text, piece by piece, to `write(std::string_view)`. Throws errc::invalid_argument for
/// what the format cannot hold: a child with no node, an infinite cost, a name that is not UTF-8.
template <class Write>
void write_egraph_json(const serialized_egraph& file, Write&& write) {
  const detail::first_nodes first{file.graph};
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
    return detail::json_string(detail::id_in(file.class_ids, id));
  };
  begin("{\n  \"nodes\": {");
  for (std::uint32_t node = 0; node < file.graph.nodes(); ++node) {
    add(detail::json_node(file, first, node));
  }
  begin("\n  },\n  \"root_eclasses\": [");
  for (const egraph::class_id root : file.graph.roots) add(class_name(root));
  begin("\n  ],\n  \"class_data\": {");
  for (const auto& [id, data] : file.class_data) {
    std::string members;
    for (const auto& [key, value] : data) {
      members.append(members.empty() ? "" : ", ").append(detail::json_string(key));
      members.append(": ").append(detail::json_string(value));
    }
    add(class_name(id) + ": {" + members + '}');
  }
  write("\n  }\n}\n");
}

}  // namespace vyre::io
