#include <vyre/runtime/detail/held_egraph.hpp>

#include <cstddef>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/io/term_writer.hpp>
#include <vyre/runtime/egraph.hpp>

namespace vyre::detail {

void held_egraph::load(const io::host_egraph& graph) {
  held_ = io::load_egraph(backend_, graph);
  roots_ = graph.roots;
}

void held_egraph::add(const io::problem& more, closure_maps* maps) {
  const egraph::class_id first = view().class_count();
  egraph::closed_image closed =
      io::extend_egraph(backend_, view(), more.terms, more.unions, history());
  const auto classes = to_host(backend_, closed.class_map);
  if (maps != nullptr) {
    const auto nodes = to_host(backend_, held_.nodes);
    const auto rows = to_host(backend_, closed.row_map);
    *maps = {classes, rows};
    for (std::size_t row = 0; row < nodes.size(); ++row) maps->nodes[nodes[row]] = rows[row];
  }
  for (const egraph::class_id root : more.terms.roots) roots_.push_back(first + root);
  for (std::size_t index = 0; index < more.goals.size(); ++index) {
    goals_.push_back(
        {more.statements[index], {first + more.goals[index].left, more.goals[index].right}});
  }
  replace(std::move(closed.graph), classes);
}

saturation_end held_egraph::saturate(const egraph::ruleset& rules, name_table& operators,
                                     egraph::saturation_options options) {
  std::vector<egraph::goal> open;
  for (const held_goal& each : goals_) {
    if (!each.is_proved) open.push_back(each.goal);
  }
  options.goals = open;
  options.history = history();
  egraph::saturation_result result = egraph::saturate(backend_, view(), rules, operators, options);
  replace(std::move(result.graph), to_host(backend_, result.class_map));
  std::size_t next = 0;
  for (held_goal& each : goals_) each.is_proved = each.is_proved || result.proved[next++];
  return {result.stop, result.iterations};
}

/// Empty if each node costs 1.
buffer<double> held_egraph::row_costs(const extraction_request& request) const {
  if (!request.operator_costs.empty())
    return egraph::gather(backend_, to_device(backend_, request.operator_costs), view().operators);
  buffer<double> listed = to_device(backend_, request.node_costs);
  if (listed.empty() || held_.nodes.empty()) return listed;
  return egraph::gather(backend_, listed, held_.nodes);
}

best_terms held_egraph::extract(const extraction_request& request) {
  const auto roots = to_device(backend_, roots_);
  const buffer<double> costs = row_costs(request);
  const egraph::extraction found = [&] {
    if (request.dag) return egraph::extract_dag(backend_, view(), roots, costs, *request.dag);
    if (costs.empty()) return egraph::extract(backend_, view(), roots);
    return egraph::extract(backend_, view(), roots, costs);
  }();
  best_terms best{found.tree_cost, found.dag_cost};
  if (!request.with_terms) return best;
  best.root_costs = to_host(backend_, egraph::gather(backend_, found.costs, roots));
  best.dag = io::fetch_terms(backend_, view(), found, roots_);
  if (!held_.nodes.empty()) {
    const auto rows = egraph::gather(backend_, found.rows, found.dag);
    best.sources = to_host(backend_, egraph::gather(backend_, held_.nodes, rows));
  }
  return best;
}

std::vector<spelled_step> held_egraph::explain(const egraph::term& left, const egraph::term& right,
                                               name_table& operators) {
  if (!explainer_) explainer_.emplace(backend_, history_.value(), operators);
  const std::optional<egraph::proof> found = explainer_->explain(left, right);
  if (!found) return {};
  std::vector<spelled_step> steps{{"-", io::term_text(found->start, operators)}};
  for (const egraph::proof_step& each : found->steps)
    steps.push_back({each.rule, io::term_text(each.result, operators)});
  return steps;
}

io::host_egraph held_egraph::fetch() const {
  io::host_egraph graph = io::fetch_egraph(backend_, view());
  graph.roots = roots_;
  return graph;
}

egraph_size held_egraph::size() const {
  return {view().class_count(), view().rows()};
}

void held_egraph::replace(egraph::image graph, std::span<const egraph::class_id> class_map) {
  held_ = {std::move(graph), {}};
  explainer_.reset();
  for (egraph::class_id& root : roots_) root = class_map[root];
  for (held_goal& each : goals_) each.goal.left = class_map[each.goal.left];
}

}  // namespace vyre::detail
