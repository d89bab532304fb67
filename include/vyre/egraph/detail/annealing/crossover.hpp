// Partition crossover. Where two DAGs differ, the differences fall into components that hardly
// affect each other's cost, so one DAG can take just those in which the other is cheaper.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/annealing/chain.hpp>

namespace vyre::egraph::detail::annealing {

class crossover {
 public:
  /// The donor's marks serve as scratch, and `members` has room for every class.
  VYRE_HOST_DEVICE crossover(chain& receiver, const chain& donor, class_id* members)
      : dag_{receiver},
        donor_{donor},
        members_{members},
        deadline_{receiver.steps + 8 * std::uint64_t{receiver.journal_room}} {}

  VYRE_HOST_DEVICE void run() {
    for (std::uint32_t index = 0; index < donor_.listed && dag_.steps < deadline_; ++index) {
      const class_id id = donor_.list[index];
      ++dag_.steps;
      if (!is_rerouted(id)) continue;
      size_ = 0;
      add(id);
      if (gather_component() <= 0) adopt_component();
    }
  }

 private:
  /// Whether both DAGs have the class, by different rows.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_rerouted(class_id id) const {
    const class_state mine = dag_.states[id];
    const class_state theirs = donor_.states[id];
    return mine.is_live() && theirs.is_live() && mine.row != theirs.row;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_in_one(class_id id) const {
    return dag_.states[id].is_live() != donor_.states[id].is_live();
  }

  VYRE_HOST_DEVICE void add(class_id id) {
    if ((donor_.marks[id] & is_compared) != 0) return;
    donor_.marks[id] |= is_compared;
    members_[size_++] = id;
  }

  /// A class that only one DAG has ties its parents there together. Returns how much more the
  /// component costs the donor.
  VYRE_HOST_DEVICE fixed_cost gather_component() {
    fixed_cost difference = 0;
    for (std::uint32_t member = 0; member < size_; ++member) {
      const class_id id = members_[member];
      difference += add_neighbours(id, donor_.states);
      difference -= add_neighbours(id, dag_.states);
    }
    return difference;
  }

  /// In one of the two DAGs. Returns the class's own cost there.
  VYRE_HOST_DEVICE fixed_cost add_neighbours(class_id id, const class_state* states) {
    if (!states[id].is_live()) return 0;
    const problem_view& problem = dag_.problem;
    const row_entry row = problem.rows[states[id].row];
    for (std::uint32_t at = row.first_child; at != row.end_child; ++at) {
      ++dag_.steps;
      if (is_in_one(problem.children[at])) add(problem.children[at]);
    }
    std::uint32_t parents = is_in_one(id) ? states[id].references : 0;
    const class_entry entry = problem.classes[id];
    for (std::uint32_t at = 0; at != entry.uses && parents != 0; ++at) {
      ++dag_.steps;
      const use_entry use = problem.uses[entry.first_use + at];
      if (!states[use.owner].is_live() || states[use.owner].row != use.row) continue;
      add(use.owner);
      --parents;
    }
    return row.cost;
  }

  /// A row that would close a cycle may fit once the others are in, so there are two passes.
  VYRE_HOST_DEVICE void adopt_component() {
    const savepoint before = dag_.save();
    const auto donors_row = [&](class_id id, row_id /*remembered*/) {
      return donor_.states[id].row;
    };
    for (std::uint32_t turn = 0; turn < 2 * size_ && dag_.steps < deadline_; ++turn) {
      const class_id id = members_[turn < size_ ? turn : turn - size_];
      if (is_rerouted(id)) dag_.replace(id, donor_.states[id].row, donors_row);
    }
    dag_.settle(before, before.cost);
  }

  chain& dag_;
  const chain& donor_;
  class_id* members_;
  std::uint64_t deadline_;  ///< Or else many long walks that end in cycles would be quadratic.
  std::uint32_t size_ = 0;
};

}  // namespace vyre::egraph::detail::annealing
