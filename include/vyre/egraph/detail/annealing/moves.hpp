// The moves of a chain. Sharing pays only when several parents change together, which single
// changes would seldom find: a new class wants all its possible parents, and an old one is saved
// only when its last parent leaves. So a move is a random change, and greedy ones of both kinds.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/annealing/chain.hpp>
#include <vyre/egraph/detail/annealing/random_stream.hpp>

namespace vyre::egraph::detail::annealing {

class move {
 public:
  /// A move is cut short when the chain's steps reach `deadline`.
  VYRE_HOST_DEVICE move(chain& dag, random_stream& random, std::uint64_t deadline)
      : dag_{dag},
        random_{random},
        deadline_{deadline},
        breadth_{usual_breadth << random.geometric()},
        is_greedy_{random.one_in(3)} {}

  /// Leaves its changes, if any, in the journal. The chain's list must not be empty.
  VYRE_HOST_DEVICE void make() {
    ++dag_.steps;
    const std::uint32_t index = random_.below(dag_.listed);
    const class_id id = dag_.list[index];
    const class_state state = dag_.states[id];
    if (!state.is_live()) return dag_.delist(index);

    const class_id victim = random_.one_in(3) ? victim_among_children(state.row) : none;
    const bool may_mutate = random_.one_in(2);  // Not always, or no long path would be followed.
    const bool has_moved =
        victim != none ? evict(victim, never) : replace(id, other_row(id, state.row), may_mutate);
    if (!has_moved || random_.one_in(2)) return;
    share_new_classes();
    evict_deserted_classes();
  }

 private:
  static constexpr fixed_cost never = fixed_cost{1} << (cost_bits + 4);
  /// The most rows of a class that a move compares. It doubles at random, so that huge classes take
  /// a small share of the time and are still read whole now and then.
  static constexpr std::uint32_t usual_breadth = 64;
  /// A class with more parents is seldom worth evicting.
  static constexpr std::uint32_t few_parents = 16;

  VYRE_HOST_DEVICE class_id victim_among_children(row_id row) {
    const row_entry entry = dag_.problem.rows[row];
    const std::uint32_t arity = entry.end_child - entry.first_child;
    if (arity == 0) return none;
    const class_id child = dag_.problem.children[entry.first_child + random_.below(arity)];
    return random_.below(dag_.states[child].references) < few_parents / 4 ? child : none;
  }

  /// Any row of the class but `now`. In a large class the promising ones are likelier.
  VYRE_HOST_DEVICE row_id other_row(class_id id, row_id now) {
    const class_entry entry = dag_.problem.classes[id];
    if (entry.rows == 1) return now;
    std::uint32_t range = entry.rows - 1;
    while (range > 16 && random_.one_in(2)) range /= 4;
    const row_id row = entry.first_row + random_.below(range);
    return row < now ? row : row + 1;
  }

  /// About what the row would add to the DAG, or `never` if it is plainly ruled out.
  VYRE_HOST_DEVICE fixed_cost estimate(row_id row) {
    const row_entry entry = dag_.problem.rows[row];
    fixed_cost sum = entry.cost;
    ++dag_.steps;
    for (std::uint32_t at = entry.first_child; at != entry.end_child; ++at) {
      ++dag_.steps;
      const class_id child = dag_.problem.children[at];
      const class_state state = dag_.states[child];
      if (state.is_open != 0 || child == evicted_) return never;
      if (!state.is_live()) sum = min(sum + dag_.problem.estimates[child], never - 1);
    }
    return sum;
  }

  /// `now`, unless some row's estimate is less.
  VYRE_HOST_DEVICE row_id cheapest_row(class_id id, row_id now) {
    const class_entry entry = dag_.problem.classes[id];
    if (entry.rows == 1) return now;
    row_id best = now;
    fixed_cost least = estimate(now);
    for_some(entry.rows, breadth_, [&](std::uint32_t index) {
      const row_id row = entry.first_row + index;
      const fixed_cost cost = row == now ? never : estimate(row);
      if (cost < least) best = row;
      least = min(least, cost);
      return true;
    });
    return best;
  }

  /// With `may_mutate`, some of the classes that come to life take a random row.
  VYRE_HOST_DEVICE bool replace(class_id id, row_id row, bool may_mutate) {
    return dag_.replace(id, row, [&](class_id child, row_id remembered) {
      if (may_mutate && random_.one_in(8)) return other_row(child, remembered);
      return is_greedy_ ? cheapest_row(child, remembered) : remembered;
    });
  }

  /// Moves each parent of a class to its cheapest other row. Fails, with no change, if the class
  /// stays live, or if the cost rises by more than `allowance` before it dies.
  VYRE_HOST_DEVICE bool evict(class_id id, fixed_cost allowance) {
    const savepoint before = dag_.save();
    evicted_ = id;
    for_some_uses(id, [&](use_entry use, row_id now) {
      if (now != use.row) return true;
      const row_id row = cheapest_row(use.owner, now);
      return row != now && replace(use.owner, row, false) && dag_.states[id].is_live() &&
             dag_.cost - before.cost < allowance;
    });
    if (!dag_.states[id].is_live()) return true;
    dag_.roll_back(before);
    return false;
  }

  /// Tries each row that needs a class which the move has brought to life.
  VYRE_HOST_DEVICE void share_new_classes() {
    for (std::uint32_t at = 0, end = dag_.entries; at != end; ++at) {
      const journal_entry old = dag_.journal[at];
      if (old.references != 0 || !dag_.states[old.id].is_live()) continue;
      for_some_uses(old.id, [&](use_entry use, row_id now) {
        if (now == use.row) return true;
        const savepoint before = dag_.save();
        replace(use.owner, use.row, false);
        if (dag_.cost > before.cost) dag_.roll_back(before);
        return true;
      });
    }
  }

  /// Tries to do without each class that has lost a parent to the move.
  VYRE_HOST_DEVICE void evict_deserted_classes() {
    for (std::uint32_t at = 0, end = dag_.entries; at != end; ++at) {
      const journal_entry old = dag_.journal[at];
      const std::uint32_t parents = dag_.states[old.id].references;
      // Of the entries of a class that lost several, this picks the last.
      if (parents == 0 || parents > few_parents || parents + 1 != old.references) continue;
      const savepoint before = dag_.save();
      evict(old.id, dag_.problem.estimates[old.id]);
      if (dag_.cost > before.cost) dag_.roll_back(before);
    }
  }

  /// Calls `visit(use, its class's row)` for uses in live classes, while it returns true.
  template <class Visit>
  VYRE_HOST_DEVICE void for_some_uses(class_id id, Visit visit) {
    const class_entry entry = dag_.problem.classes[id];
    for_some(entry.uses, 4 * breadth_, [&](std::uint32_t index) {
      ++dag_.steps;
      const use_entry use = dag_.problem.uses[entry.first_use + index];
      const class_state owner = dag_.states[use.owner];
      return !owner.is_live() || visit(use, owner.row);
    });
  }

  /// Calls `visit` for at most `most` indices below `count`, from a random one on.
  template <class Visit>
  VYRE_HOST_DEVICE void for_some(std::uint32_t count, std::uint32_t most, Visit visit) {
    std::uint32_t index = random_.below(count);
    for (std::uint32_t left = min(count, most); left != 0 && dag_.steps < deadline_; --left) {
      if (!visit(index)) return;
      index = index + 1 == count ? 0 : index + 1;
    }
  }

  chain& dag_;
  random_stream& random_;
  std::uint64_t deadline_;
  std::uint32_t breadth_;
  /// Whether classes come to life by their cheapest rows, or those they remember.
  bool is_greedy_;
  class_id evicted_ = none;
};

}  // namespace vyre::egraph::detail::annealing
