// The DAGs that a search starts from. The least trees never choose a dear class that many parents
// could share. Area flow, from technology mapping, does: each parent pays only its part.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <vyre/egraph/detail/annealing/problem.hpp>

namespace vyre::egraph::detail::annealing {
namespace {

constexpr unsigned flow_passes = 3;

span<const class_id> children_of(const problem& reduced, row_id row) {
  const row_entry& entry = reduced.rows[row];
  return {reduced.children.data() + entry.first_child, entry.end_child - entry.first_child};
}

/// The children of each row must have lower ids than its class.
void add_dag(leader_set& starts, const problem& reduced, const std::vector<row_id>& rows) {
  const auto classes = static_cast<std::uint32_t>(rows.size());
  // Ranks only fall, so they start in the upper half, and far apart.
  constexpr std::uint32_t half = std::uint32_t{1} << 31U;
  for (class_id id = 0; id < classes; ++id)
    starts.states.push_back({rows[id], 0, half + id * (half / classes), 0});
  class_state* const states = &starts.states[starts.states.size() - classes];
  for (const class_id root : reduced.roots) states[root].references = 1;
  fixed_cost cost = 0;
  for (class_id id = classes; id-- != 0;) {
    if (!states[id].is_live()) continue;
    cost += reduced.rows[rows[id]].cost;
    for (const class_id child : children_of(reduced, rows[id])) ++states[child].references;
  }
  starts.costs.push_back(cost);
}

/// The classes that could be a class's parents. Its uses come in the order of their classes.
std::uint64_t possible_parents(const problem& reduced, const class_entry& entry) {
  const use_entry* const uses = reduced.uses.data() + entry.first_use;
  std::uint64_t parents = 1;
  for (std::uint32_t at = 1; at < entry.uses; ++at)
    parents += uses[at].owner != uses[at - 1].owner ? 1 : 0;
  return parents;
}

/// A class's flow is its row's cost and its children's flows, divided among its parents.
std::vector<row_id> rows_of_least_flow(const problem& reduced,
                                       const std::vector<std::uint64_t>& parents) {
  constexpr double never = std::numeric_limits<double>::infinity();
  std::vector<row_id> rows;
  std::vector<double> flows(parents.size(), never);  // So no row looks ahead, and none is cyclic.
  for (const class_entry& entry : reduced.classes) {
    double least = never;
    row_id best = entry.first_row;
    for (row_id row = entry.first_row; row != entry.first_row + entry.rows; ++row) {
      auto flow = static_cast<double>(reduced.rows[row].cost);
      for (const class_id child : children_of(reduced, row)) flow += flows[child];
      if (flow < least) best = row;
      least = std::min(least, flow);
    }
    flows[rows.size()] = least / static_cast<double>(parents[rows.size()]);
    rows.push_back(best);
  }
  return rows;
}

}  // namespace

leader_set starting_dags(const problem& reduced) {
  std::vector<row_id> first_rows;
  std::vector<std::uint64_t> parents;
  for (const class_entry& entry : reduced.classes) {
    first_rows.push_back(entry.first_row);
    parents.push_back(possible_parents(reduced, entry));
  }
  leader_set starts;
  add_dag(starts, reduced, first_rows);
  for (unsigned pass = 1; pass <= flow_passes; ++pass) {
    add_dag(starts, reduced, rows_of_least_flow(reduced, parents));
    // The guesses move most of the way to what they have led to. They stay whole numbers, since
    // any fraction of a parent more would make the depth of a long chain cost nothing.
    for (class_id id = 0; id < parents.size(); ++id) {
      const std::uint64_t found = starts.states[pass * parents.size() + id].references;
      parents[id] = std::max<std::uint64_t>((parents[id] + 3 * found) / 4, 1);
    }
  }
  return starts;
}

}  // namespace vyre::egraph::detail::annealing
