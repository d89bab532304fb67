// The host's part of a DAG extraction: from an e-graph and its least trees to a small problem for
// the chains, and from their answer back to terms.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/egraph/detail/annealing/tables.hpp>

namespace vyre::egraph::detail::annealing {

/// The columns of an `image_view`, with the rows' costs and the roots, in host memory.
struct host_graph {
  std::vector<row_id> class_offsets;
  std::vector<std::uint32_t> child_offsets;
  std::vector<std::uint32_t> child_counts;
  std::vector<class_id> children;
  std::vector<double> costs;
  std::vector<class_id> roots;

  [[nodiscard]] span<const class_id> children_of(row_id row) const {
    return {children.data() + child_offsets[row], child_counts[row]};
  }
  [[nodiscard]] bool is_signed() const;
};

/// An `extraction` in host memory.
struct host_terms {
  std::vector<double> costs;
  std::vector<row_id> rows;
  std::vector<class_id> dag;
  double tree_cost;
  double dag_cost;
};

/// The classes' first rows form the DAG of the least trees, and need only classes of lower ids.
struct problem {
  // Those of `problem_view`.
  std::vector<class_entry> classes;
  std::vector<row_entry> rows;
  std::vector<class_id> children;
  std::vector<use_entry> uses;
  std::vector<fixed_cost> estimates;

  std::vector<class_id> roots;
  std::uint32_t journal_room;  ///< Enough to replace one DAG by another, if few rows are wide.

  // The way back to the e-graph's ids.
  std::vector<class_id> class_origins;
  std::vector<row_id> row_origins;
  std::vector<row_id> fixed_rows;  ///< For each class there, its row if it is no class here.
};

/// Some DAGs of one problem.
struct leader_set {
  std::vector<class_state> states;  ///< One DAG's after another's.
  std::vector<fixed_cost> costs;
};

/// Keeps a cheapest DAG, unless the e-graph is so large that its far parts are left out.
[[nodiscard]] problem reduce(const host_graph& graph, const host_terms& trees);

/// That of the least trees, and a few that share more.
[[nodiscard]] leader_set starting_dags(const problem& reduced);

/// The DAG is the first of `states`. Classes outside it keep their rows of `trees`.
[[nodiscard]] host_terms restore(const host_graph& graph, const host_terms& trees,
                                 const problem& reduced, span<const class_state> states);

/// `trees` with the `chosen` rows in the roots' terms, and with the graph's costs.
host_terms repriced(const host_graph& graph, const host_terms& trees, span<const row_id> chosen);

}  // namespace vyre::egraph::detail::annealing
