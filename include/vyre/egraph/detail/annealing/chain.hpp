// The chains' memory, and one chain: a DAG with a list of the classes at which it tries moves.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/annealing/selection.hpp>

namespace vyre::egraph::detail::annealing {

enum mark : std::uint8_t { is_listed = 1, is_compared = 2 };

struct population {
  problem_view problem;
  chain_summary* summaries;

  // These have a part for each chain,
  class_state* states;
  class_id* lists;
  std::uint8_t* marks;

  // and these for each block, which works on one chain at a time.
  walk_frame* paths;
  class_id* components;
  journal_entry* journals;
  std::uint32_t journal_room;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t offset_of(std::uint64_t part) const {
    return part * problem.class_count;
  }
};

struct chain : selection {
  /// The window, and each class with a choice that the chain has changed or brought to life. Those
  /// that have died since are dropped when they are next drawn.
  class_id* list;
  std::uint8_t* marks;
  std::uint32_t listed;
  std::uint32_t slot;

  VYRE_HOST_DEVICE chain(const population& all, chain_summary from, std::uint64_t block)
      : selection{all.problem,
                  all.states + all.offset_of(from.slot),
                  all.paths + all.offset_of(block),
                  all.journals + block * all.journal_room,
                  all.journal_room,
                  from.cost,
                  from.steps},
        list{all.lists + all.offset_of(from.slot)},
        marks{all.marks + all.offset_of(from.slot)},
        listed{from.listed},
        slot{from.slot} {}

  [[nodiscard]] VYRE_HOST_DEVICE chain_summary summary() const {
    return {cost, steps, slot, listed};
  }

  VYRE_HOST_DEVICE void enlist(class_id id) {
    if ((marks[id] & is_listed) != 0 || problem.classes[id].rows == 1) return;
    marks[id] |= is_listed;
    list[listed++] = id;
  }

  VYRE_HOST_DEVICE void delist(std::uint32_t index) {
    marks[list[index]] = 0;
    list[index] = list[--listed];
  }

  /// Keeps what the journal holds if the cost is at most `limit`, and else takes it back.
  VYRE_HOST_DEVICE void settle(savepoint start, fixed_cost limit) {
    if (cost > limit) return roll_back(start);
    while (entries != 0) {
      const journal_entry old = journal[--entries];
      if (old.references == 0 || old.row != states[old.id].row) enlist(old.id);
    }
  }
};

}  // namespace vyre::egraph::detail::annealing
