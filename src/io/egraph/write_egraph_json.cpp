#include <vyre/io/write_egraph_json.hpp>

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/written_names.hpp>

namespace vyre::io {
namespace detail {
namespace {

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

std::string json_node(const serialized_egraph& file, const first_nodes& first, std::uint32_t node) {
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
}  // namespace detail

void detail::write_json(const serialized_egraph& file,
                        const std::function<void(std::string_view)>& write) {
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
