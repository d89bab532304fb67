#include <vyre/runtime/detail/held_egraph.hpp>

#include <cstddef>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/runtime/egraph.hpp>

namespace vyre::detail {

void held_egraph::load(const io::host_egraph& graph) {
  held_ = io::load_egraph(backend_, graph);
  roots_ = graph.roots;
}

void held_egraph::close(closure_maps* maps) {
  egraph::closed_image closed = egraph::close(backend_, view());
  if (maps != nullptr) {
    maps->classes = to_host(backend_, closed.class_map);
    const auto nodes = to_host(backend_, held_.nodes);
    const auto rows = to_host(backend_, closed.row_map);
    maps->nodes.resize(nodes.size());
    for (std::size_t row = 0; row < rows.size(); ++row) maps->nodes[nodes[row]] = rows[row];
  }
  replace(std::move(closed.graph), closed.class_map);
}

saturation_end held_egraph::saturate(std::span<const egraph::rewrite> rewrites,
                                     const egraph::saturation_options& options) {
  egraph::saturation_result result = egraph::saturate(backend_, view(), rewrites, options);
  replace(std::move(result.graph), result.class_map);
  return {result.stop, result.iterations};
}

best_terms held_egraph::extract(std::span<const double> costs, bool with_terms) {
  const auto roots = to_device(backend_, roots_);
  const auto node_costs = to_device(backend_, costs);
  const egraph::extraction found = [&] {
    if (costs.empty()) return egraph::extract(backend_, view(), roots);
    if (held_.nodes.empty()) return egraph::extract(backend_, view(), roots, node_costs);
    return egraph::extract(backend_, held_, roots, node_costs);
  }();
  best_terms best{found.tree_cost, found.dag_cost};
  if (!with_terms) return best;
  best.root_costs = to_host(backend_, egraph::gather(backend_, found.costs, roots));
  best.dag = io::fetch_terms(backend_, view(), found, roots_);
  if (!held_.nodes.empty()) {
    const auto rows = egraph::gather(backend_, found.rows, found.dag);
    best.sources = to_host(backend_, egraph::gather(backend_, held_.nodes, rows));
  }
  return best;
}

io::host_egraph held_egraph::fetch() const {
  io::host_egraph graph = io::fetch_egraph(backend_, view());
  graph.roots = roots_;
  return graph;
}

egraph_size held_egraph::size() const {
  return {view().class_count(), view().rows()};
}

void held_egraph::replace(egraph::image graph, const buffer<egraph::class_id>& class_map) {
  const auto renamed = to_host(backend_, class_map);
  held_ = {std::move(graph), {}};
  for (egraph::class_id& root : roots_) root = renamed[root];
}

}  // namespace vyre::detail
