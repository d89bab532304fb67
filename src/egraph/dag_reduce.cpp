// Shrinks an e-graph to the choices that matter to a DAG's cost. Each step is about linear.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <vyre/egraph/detail/annealing/problem.hpp>

#include "egraph/dag_graph.hpp"

namespace vyre::egraph::detail::annealing {
namespace {

/// No DAG with a dearer row is as cheap as that of the least trees.
double dearest_useful_cost(const host_graph& graph, const host_terms& trees) {
  double bound = trees.dag_cost;
  for (const double cost : graph.costs) bound -= std::min(cost, 0.0);
  for (const class_id id : trees.dag) bound = std::max(bound, graph.costs[trees.rows[id]]);
  return std::min(bound, std::numeric_limits<double>::max());
}

/// For each class the range of its rows that the search may use. Breadth first from the DAG,
/// classes have all theirs. Past a horizon, which no chain would explore, they have only their
/// least tree's.
std::vector<std::pair<row_id, row_id>> rows_in_reach(const host_graph& graph,
                                                     const host_terms& trees) {
  constexpr std::uint64_t horizon_rows = std::uint64_t{1} << 17U;
  std::vector<std::pair<row_id, row_id>> ranges(trees.rows.size());
  std::vector<bool> is_queued(trees.rows.size());
  std::vector<class_id> queue = trees.dag;
  for (const class_id id : queue) is_queued[id] = true;
  std::uint64_t outer_rows = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const class_id id = queue[next];
    const bool is_far = outer_rows > horizon_rows && std::isfinite(trees.costs[id]);
    const auto [first, end] = ranges[id] =
        is_far ? std::pair{trees.rows[id], trees.rows[id] + 1}
               : std::pair{graph.class_offsets[id], graph.class_offsets[id + 1]};
    if (next >= trees.dag.size()) outer_rows += end - first - (first != end ? 1 : 0);
    for (row_id row = first; row < end; ++row) {
      for (const class_id child : graph.children_of(row)) {
        if (!is_queued[child]) queue.push_back(child);
        is_queued[child] = true;
      }
    }
  }
  return ranges;
}

/// The rows that can be in a cheaper DAG, with integer costs. Without negative costs, a class whose
/// tree is free can only help, so it keeps that tree and is nobody's child here.
working_graph usable_rows(const host_graph& graph, const host_terms& trees, bool is_signed) {
  const double bound = dearest_useful_cost(graph, trees);
  const auto ranges = rows_in_reach(graph, trees);
  double largest = 0;
  for (const auto& [first, end] : ranges) {
    for (row_id row = first; row < end; ++row) {
      if (graph.costs[row] <= bound) largest = std::max(largest, std::abs(graph.costs[row]));
    }
  }
  // A power of two scales the costs, as far as leaves room for a sum over all classes.
  int exponent = 0;
  std::frexp(largest, &exponent);
  const int shift = cost_bits - exponent - static_cast<int>(std::bit_width(trees.rows.size()));
  const auto is_free = [&](class_id id) { return !is_signed && trees.costs[id] == 0; };

  working_graph usable;
  std::vector<class_id> children;
  for (class_id id = 0; id < trees.rows.size(); ++id) {
    for (row_id row = ranges[id].first; row < ranges[id].second; ++row) {
      if (graph.costs[row] > bound || (is_free(id) && row != trees.rows[id])) continue;
      children.clear();
      for (const class_id child : graph.children_of(row)) {
        if (!is_free(child)) children.push_back(child);
      }
      usable.add_row(row, std::llround(std::ldexp(graph.costs[row], shift)), children);
    }
    usable.end_class();
  }
  return usable;
}

/// What a class would add to the DAG of the least trees, were nothing else shared.
struct marginal_costs {
  static constexpr fixed_cost unknown = std::numeric_limits<fixed_cost>::max();
  static constexpr fixed_cost most = fixed_cost{1} << cost_bits;

  std::vector<fixed_cost> of_class;
  std::vector<fixed_cost> of_row;  ///< `unknown` for a row that has no term.
  std::vector<row_id> best_rows;   ///< They form no cycle.
};

/// Knuth's form of Dijkstra's algorithm, in which the DAG's classes come first and cost nothing.
marginal_costs price_margins(const working_graph& graph, const host_terms& trees) {
  const ordered_uses uses{graph};
  marginal_costs margins{std::vector(graph.classes(), marginal_costs::unknown),
                         {},
                         std::vector(graph.classes(), none)};
  std::vector<std::uint32_t> waiting;
  for (const working_row& row : graph.rows) {
    margins.of_row.push_back(std::max<fixed_cost>(row.cost, 0));
    waiting.push_back(row.arity);
  }

  using offer = std::pair<fixed_cost, class_id>;
  std::priority_queue<offer, std::vector<offer>, std::greater<>> queue;
  const auto make_offer = [&](row_id row, fixed_cost cost) {
    const class_id owner = graph.rows[row].owner;
    if (cost >= margins.of_class[owner]) return;
    margins.of_class[owner] = cost;
    margins.best_rows[owner] = row;
    queue.emplace(cost, owner);
  };
  for (const class_id id : trees.dag) {
    row_id row = graph.class_offsets[id];
    while (graph.rows[row].origin != trees.rows[id]) ++row;
    make_offer(row, 0);
  }
  for (row_id row = 0; row < waiting.size(); ++row) {
    if (waiting[row] == 0) make_offer(row, margins.of_row[row]);
  }
  while (!queue.empty()) {
    const auto [cost, id] = queue.top();
    queue.pop();
    if (cost != margins.of_class[id]) continue;
    for (const use_entry use : uses.of(id)) {
      fixed_cost& sum = margins.of_row[use.row];
      sum = std::min(sum + cost, marginal_costs::most);
      if (--waiting[use.row] == 0) make_offer(use.row, sum);
    }
  }
  for (row_id row = 0; row < waiting.size(); ++row) {
    if (waiting[row] != 0) margins.of_row[row] = marginal_costs::unknown;
  }
  return margins;
}

/// Drops the rows that have no term. The rest go by marginal cost, after the class's best.
working_graph by_promise(const working_graph& graph, const marginal_costs& margins) {
  working_graph sorted;
  std::vector<std::tuple<bool, fixed_cost, row_id>> order;
  for (class_id id = 0; id < graph.classes(); ++id) {
    order.clear();
    for (row_id row = graph.class_offsets[id]; row < graph.class_offsets[id + 1]; ++row) {
      if (margins.of_row[row] == marginal_costs::unknown) continue;
      order.emplace_back(row != margins.best_rows[id], margins.of_row[row], row);
    }
    std::sort(order.begin(), order.end());
    for (const auto& key : order) sorted.copy_row(graph, graph.rows[std::get<row_id>(key)]);
    sorted.end_class();
  }
  return sorted;
}

/// Drops each row for which an earlier one costs no more and needs no other child. With negative
/// costs a child may be a gain, so there the two must need the same.
working_graph without_dominated(const working_graph& graph, bool is_signed) {
  // A row is held against its class's first few and last few, to stay linear in a huge class.
  constexpr std::size_t few = 16;
  working_graph kept;
  for (class_id id = 0; id < graph.classes(); ++id) {
    const std::size_t first = kept.rows.size();
    for (const working_row& row : graph.rows_of(id)) {
      const span<const class_id> needed = graph.children_of(row);
      const auto dominates = [&](const working_row& other) {
        const span<const class_id> fewer = kept.children_of(other);
        return other.cost <= row.cost &&
               (is_signed ? other.arity == row.arity : other.arity <= row.arity) &&
               std::includes(needed.begin(), needed.end(), fewer.begin(), fewer.end());
      };
      const auto head = kept.rows.begin() + first;
      const auto head_end = head + std::min(few, kept.rows.size() - first);
      const auto tail = kept.rows.end() - std::min<std::size_t>(few, kept.rows.end() - head_end);
      if (std::any_of(head, head_end, dominates) || std::any_of(tail, kept.rows.end(), dominates))
        continue;
      kept.copy_row(graph, row);
    }
    kept.end_class();
  }
  return kept;
}

/// Empties the classes that the roots do not reach, and folds each that has one row and one use
/// into that use.
working_graph folded(const working_graph& graph, span<const class_id> roots,
                     std::vector<row_id>& fixed_rows) {
  std::vector<std::uint32_t> uses(graph.classes());
  for (const class_id root : roots) uses[root] = 2;
  for (const class_id id : post_order(graph.classes(), roots, graph.all_children())) {
    for (const class_id child : graph.all_children()(id)) ++uses[child];
  }
  const auto folds = [&](class_id id) { return uses[id] == 1 && graph.rows_of(id).size() == 1; };

  working_graph result;
  std::vector<class_id> children;
  for (class_id id = 0; id < graph.classes(); result.end_class(), ++id) {
    if (uses[id] == 0 || folds(id)) continue;
    for (const working_row& row : graph.rows_of(id)) {
      fixed_cost cost = row.cost;
      children.assign(graph.children_of(row).begin(), graph.children_of(row).end());
      for (std::size_t at = 0; at < children.size(); ++at) {
        if (!folds(children[at])) continue;
        const working_row& inner = graph.rows_of(children[at])[0];
        const span<const class_id> below = graph.children_of(inner);
        fixed_rows[inner.owner] = inner.origin;
        cost += inner.cost;
        children.insert(children.end(), below.begin(), below.end());
      }
      std::erase_if(children, folds);
      result.add_row(row.origin, cost, children);
    }
  }
  return result;
}

/// Numbers the classes so that those of a first row come before their parent, and most others too.
/// Neighbours in the e-graph then have near ids, and ids can serve as ranks.
problem laid_out(const working_graph& graph, span<const class_id> roots,
                 const marginal_costs& margins) {
  const auto first_children = [&](class_id id) { return graph.children_of(graph.rows_of(id)[0]); };
  problem made;
  made.class_origins = post_order(
      graph.classes(), post_order(graph.classes(), roots, graph.all_children()), first_children);
  std::vector<class_id> ids(graph.classes());
  for (class_id id = 0; id < made.class_origins.size(); ++id) ids[made.class_origins[id]] = id;

  working_graph dense;
  std::vector<class_id> children;
  for (const class_id origin : made.class_origins) {
    for (const working_row& row : graph.rows_of(origin)) {
      children.clear();
      for (const class_id child : graph.children_of(row)) children.push_back(ids[child]);
      dense.add_row(row.origin, row.cost, children);
    }
    dense.end_class();
    made.estimates.push_back(
        std::max(margins.of_class[origin], std::max<fixed_cost>(graph.rows_of(origin)[0].cost, 0)));
  }

  ordered_uses uses{dense};
  for (class_id id = 0; id < dense.classes(); ++id) {
    const row_id first = dense.class_offsets[id];
    made.classes.push_back({first, dense.class_offsets[id + 1] - first, uses.offsets[id],
                            uses.offsets[id + 1] - uses.offsets[id]});
  }
  for (const class_id root : roots) made.roots.push_back(ids[root]);
  for (const working_row& row : dense.rows) {
    made.rows.push_back({row.cost, row.first_child, row.first_child + row.arity});
    made.row_origins.push_back(row.origin);
  }
  const std::uint64_t widest = std::ranges::max(dense.rows, {}, &working_row::arity).arity;
  made.journal_room =
      static_cast<std::uint32_t>(std::min(4 * made.classes.size() + 2 * widest + 1024, max_ids));
  made.children = std::move(dense.children);
  made.uses = std::move(uses.entries);
  return made;
}

}  // namespace

bool host_graph::is_signed() const {
  return std::any_of(costs.begin(), costs.end(), [](double cost) { return cost < 0; });
}

problem reduce(const host_graph& graph, const host_terms& trees) {
  const bool is_signed = graph.is_signed();
  working_graph rest = usable_rows(graph, trees, is_signed);
  const marginal_costs margins = price_margins(rest, trees);
  rest = by_promise(rest, margins);

  // Each of the two makes work for the other. They go on while a round takes off an eighth.
  std::vector<row_id> fixed_rows = trees.rows;
  for (std::size_t before = SIZE_MAX; rest.rows.size() < before - before / 8;) {
    before = rest.rows.size();
    rest = folded(without_dominated(rest, is_signed), graph.roots, fixed_rows);
  }
  problem made = laid_out(rest, graph.roots, margins);
  made.fixed_rows = std::move(fixed_rows);
  return made;
}

}  // namespace vyre::egraph::detail::annealing
