// What the host hands to the annealing kernels: a reduced e-graph with ids of its own, and the
// chains' states and tasks. Costs are integers, so that no backend rounds.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>

namespace vyre::egraph::detail::annealing {

/// No DAG's cost is further from 0 than 2 to the power of `cost_bits`.
using fixed_cost = std::int64_t;
inline constexpr int cost_bits = 56;

struct alignas(16) row_entry {
  fixed_cost cost;
  std::uint32_t first_child;
  std::uint32_t end_child;
};

struct alignas(16) class_entry {
  row_id first_row;  ///< The more promising rows come first.
  std::uint32_t rows;
  std::uint32_t first_use;
  std::uint32_t uses;
};

/// A row that has some class as a child.
struct alignas(8) use_entry {
  class_id owner;
  row_id row;
};

struct problem_view {
  const class_entry* classes;
  const row_entry* rows;
  const class_id* children;  ///< No row has one twice.
  const use_entry* uses;
  const fixed_cost* estimates;  ///< For each class, what it would add to the first DAG.
  std::uint32_t class_count;
};

/// A class is *live* if it is in the DAG.
struct alignas(16) class_state {
  row_id row;                ///< Remembered while the class is not live.
  std::uint32_t references;  ///< From the rows of live classes, and one more for a root.
  std::uint32_t rank;        ///< If live, above that of each child of its row.
  std::uint32_t is_open;     ///< Whether it is on the path of the walk that is under way.

  [[nodiscard]] VYRE_HOST_DEVICE bool is_live() const { return references != 0; }
};

/// What one chain does in a stage.
struct chain_task {
  std::uint64_t seed;
  fixed_cost cost;       ///< The leader's.
  std::uint32_t leader;  ///< The DAG that it starts from.
  /// Its window, the classes at which it first tries moves, as a range of the stage's list.
  std::uint32_t first_class;
  std::uint32_t end_class;
  /// It starts at the rise in cost of a random move, halved this many times.
  std::uint32_t halvings;
};

/// So many halvings leave no temperature, and the chain only descends.
inline constexpr std::uint32_t frozen = 63;

/// What outlasts a launch, besides the chain's arrays.
struct chain_summary {
  fixed_cost cost;
  std::uint64_t steps;
  std::uint32_t slot;  ///< Which part of each array is the chain's.
  std::uint32_t listed;
};

}  // namespace vyre::egraph::detail::annealing
