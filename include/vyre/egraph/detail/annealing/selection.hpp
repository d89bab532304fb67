// One DAG, changed a row at a time. Reference counts keep its cost, ranks keep it acyclic, and a
// journal takes back any changes since a savepoint.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/annealing/tables.hpp>

namespace vyre::egraph::detail::annealing {

/// A class as it was before a change.
struct alignas(16) journal_entry {
  row_id row;
  std::uint32_t references;
  std::uint32_t rank;
  class_id id;
};

/// A class on the path of a depth-first walk.
struct alignas(16) walk_frame {
  class_id id;
  std::uint32_t next_child;
  std::uint32_t end_child;
  std::uint32_t added;  ///< To each child's references: 1 if the row is new to the DAG, or else 0.
};

struct savepoint {
  fixed_cost cost;
  std::uint32_t entries;
};

struct selection {
  problem_view problem;
  class_state* states;
  walk_frame* path;  ///< Room for every class.
  journal_entry* journal;
  std::uint32_t journal_room;
  fixed_cost cost;
  std::uint64_t steps;  ///< The rows and children visited, which stand in for time.
  std::uint32_t entries = 0;

  [[nodiscard]] VYRE_HOST_DEVICE savepoint save() const { return {cost, entries}; }

  VYRE_HOST_DEVICE void roll_back(savepoint to) {
    while (entries != to.entries) {
      const journal_entry old = journal[--entries];
      states[old.id] = {old.row, old.references, old.rank, 0};
    }
    cost = to.cost;
  }

  /// Gives a live class another row. `pick(id, remembered_row)` names the row of each class that
  /// this brings to life. Fails, with no change, on a cycle or a full journal.
  template <class Pick>
  VYRE_HOST_DEVICE bool replace(class_id id, row_id row, Pick pick) {
    const savepoint before = save();
    const row_id old_row = states[id].row;
    // In this order, what both rows need stays live and is not walked.
    if (attach(id, row, pick) && detach(old_row)) return true;
    roll_back(before);
    return false;
  }

 private:
  VYRE_HOST_DEVICE bool record(class_id id, class_state state) {
    ++steps;
    if (entries == journal_room) return false;
    journal[entries++] = {state.row, state.references, state.rank, id};
    return true;
  }

  /// Walks down through the classes that come to life, and those whose rank must fall. Ranks start
  /// in nearly topological order, so the second kind is rare off the e-graph's cycles.
  template <class Pick>
  VYRE_HOST_DEVICE bool attach(class_id id, row_id row, Pick pick) {
    const class_state owner = states[id];
    if (!record(id, owner)) return false;
    states[id] = {row, owner.references, owner.rank, 1};
    walk_frame at = enter(id, row, 1);
    std::uint32_t rank = owner.rank;
    for (std::uint32_t depth = 0;;) {
      if (at.next_child == at.end_child) {
        states[at.id].is_open = 0;
        if (depth == 0) return true;
        at = path[--depth];
        rank = states[at.id].rank;
        continue;
      }
      const class_id child = problem.children[at.next_child++];
      const class_state old = states[child];
      if (old.is_open != 0 || rank == 0 || !record(child, old)) return false;
      if (old.is_live() && old.rank < rank) {
        states[child].references = old.references + at.added;
        continue;
      }
      rank = old.rank < rank ? old.rank : rank - 1;
      states[child] = {old.row, old.references + at.added, rank, 1};
      const row_id taken = old.is_live() ? old.row : pick(child, old.row);
      states[child].row = taken;
      path[depth++] = at;
      at = enter(child, taken, old.is_live() ? 0 : 1);
    }
  }

  VYRE_HOST_DEVICE walk_frame enter(class_id id, row_id row, std::uint32_t added) {
    const row_entry entry = problem.rows[row];
    cost += added != 0 ? entry.cost : 0;
    return {id, entry.first_child, entry.end_child, added};
  }

  /// The journal is the queue: an entry with one reference is a class that has just lost it.
  VYRE_HOST_DEVICE bool detach(row_id row) {
    for (std::uint32_t next = entries;; row = journal[next++].row) {
      const row_entry entry = problem.rows[row];
      cost -= entry.cost;
      for (std::uint32_t at = entry.first_child; at != entry.end_child; ++at) {
        const class_id child = problem.children[at];
        const class_state old = states[child];
        if (!record(child, old)) return false;
        states[child].references = old.references - 1;
      }
      while (next != entries && journal[next].references != 1) ++next;
      if (next == entries) return true;
    }
  }
};

}  // namespace vyre::egraph::detail::annealing
