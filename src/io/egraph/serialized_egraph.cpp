#include <vyre/io/serialized_egraph.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <vyre/core/error.hpp>

namespace vyre::io {
namespace {

/// For each of `count` merged things, the name of the first that `map` sends to it.
name_table first_names(const name_table& names, std::span<const std::uint32_t> map,
                       std::uint32_t count) {
  name_table kept;
  if (names.empty()) return kept;
  std::vector<std::uint32_t> first(count);
  for (std::uint32_t id = names.size(); id-- != 0;) first[map[id]] = id;
  for (const std::uint32_t id : first) kept.add(names[id]);
  return kept;
}

void require_onto(std::span<const std::uint32_t> map, std::uint32_t from, std::uint32_t to,
                  const char* name) {
  std::vector<bool> hit(to);
  const auto mark = [&](std::uint32_t id) { return id < to && (hit[id] = true); };
  if (map.size() == from && std::ranges::all_of(map, mark) &&
      std::find(hit.begin(), hit.end(), false) == hit.end()) {
    return;
  }
  throw error{errc::invalid_argument, name, "it does not map the old graph onto the closed one",
              "pass the maps of that graph's closure"};
}

/// Adds numbers as names until there are `count`.
void add_unused_names(name_table& names, std::uint32_t count) {
  for (std::uint64_t number = names.size(); !names.empty() && names.size() < count; ++number)
    names.add(std::to_string(number));
}

}  // namespace

void serialized_egraph::set_costs(std::span<const double> by_operator) {
  costs.resize(graph.nodes());
  for (std::size_t node = 0; node < costs.size(); ++node)
    costs[node] = by_operator[graph.operators[node]];
}

std::vector<double> serialized_egraph::extraction_costs() const {
  std::vector<double> each = costs;
  each.resize(graph.nodes(), 1);
  for (std::size_t node = 0; node < subsumed.size(); ++node) {
    if (subsumed[node]) each[node] = std::numeric_limits<double>::infinity();
  }
  return each;
}

serialized_egraph after_closure(serialized_egraph given, host_egraph closed,
                                std::span<const egraph::class_id> class_map,
                                std::span<const egraph::row_id> node_map) {
  require_onto(class_map, given.graph.class_count, closed.class_count, "class_map");
  require_onto(node_map, given.graph.nodes(), closed.nodes(), "node_map");
  serialized_egraph result{std::move(closed), std::move(given.operators)};
  const std::uint32_t nodes = result.graph.nodes();
  result.node_ids = first_names(given.node_ids, node_map, nodes);
  result.class_ids = first_names(given.class_ids, class_map, result.graph.class_count);
  result.costs.assign(given.costs.empty() ? 0 : nodes, std::numeric_limits<double>::infinity());
  for (std::size_t node = 0; node < given.costs.size(); ++node) {
    result.costs[node_map[node]] = std::min(result.costs[node_map[node]], given.costs[node]);
  }
  result.subsumed.resize(given.subsumed.empty() ? 0 : nodes);
  for (std::size_t node = 0; node < given.subsumed.size(); ++node) {
    if (given.subsumed[node]) result.subsumed[node_map[node]] = true;
  }
  for (auto& [id, data] : given.class_data) result.class_data[class_map[id]].merge(data);
  result.graph.roots = std::move(given.graph.roots);
  for (egraph::class_id& root : result.graph.roots) root = class_map[root];
  result.root_positions = std::move(given.root_positions);
  return result;
}

serialized_egraph after_extension(serialized_egraph given, const host_egraph& more,
                                  host_egraph closed, std::span<const egraph::class_id> class_map,
                                  std::span<const egraph::row_id> node_map) {
  // Of the graph itself, `after_closure` reads only the counts and the roots.
  host_egraph& graph = given.graph;
  const std::uint32_t old_nodes = graph.nodes();
  for (const egraph::class_id root : more.roots) graph.roots.push_back(graph.class_count + root);
  graph.class_count += more.class_count;
  graph.classes.resize(std::size_t{old_nodes} + more.nodes());
  add_unused_names(given.node_ids, graph.nodes());
  add_unused_names(given.class_ids, graph.class_count);

  serialized_egraph result =
      after_closure(std::move(given), std::move(closed), class_map, node_map);
  std::vector<bool> is_old(result.costs.size());
  for (std::size_t node = 0; node < old_nodes && !is_old.empty(); ++node)
    is_old[node_map[node]] = true;
  for (std::size_t node = 0; node < is_old.size(); ++node) {
    if (!is_old[node]) result.costs[node] = 1;
  }
  return result;
}

}  // namespace vyre::io
