// Congruence closure as a machine for `run_phases`. A round relabels the classes whose leader was
// absorbed, and inserts again only the rows that refer to those.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/closure/congruence.hpp>
#include <vyre/egraph/detail/use_index.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// Reinserts each live row that uses a relabelled class, once in a round.
struct reinsert_job {
  struct item {
    row_id row = no_id;
  };

  const congruence& graph;
  use_index uses;
  std::uint32_t* last_rounds;  ///< After any round while the row is postponed.
  std::uint32_t round;
  append_queue<class_id> absorbed;
  append_queue<row_id> postponed;
  std::uint32_t inserted = 0;

  template <class Context>
  VYRE_HOST_DEVICE segment<std::uint32_t, std::uint32_t> segment_of(Context& /*ctx*/,
                                                                    class_id child) const {
    return {uses.offsets[child], uses.count(child)};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t first, std::uint32_t rank) const {
    return {uses.rows[first + rank]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (at.row == no_id) return;
    const bool is_live = graph.is_live(ctx, at.row);
    if (relaxed::raise(ctx, last_rounds + at.row, round) >= round || !is_live) at.row = no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    if (at.row != no_id && is_deep(round) && graph.rows[at.row].arity > widest_prompt_row) {
      relaxed::store(ctx, last_rounds + at.row, UINT32_MAX);
      postponed.push(ctx, at.row);
      at.row = no_id;
    }
    inserted += graph.insert(ctx, at.row, round, absorbed) ? 1 : 0;
  }
};

template <class Policy>
struct closure_machine {
  using balancer_type = expansion<Policy::warp_uses>;

  enum class phase : std::uint8_t {
    start,
    clear,  ///< When old entries would fill the table. `insert_all` follows.
    insert_all,
    count_uses,  ///< This and the next three make the index, if the first pass merged anything.
    sum_uses,
    place_uses,
    list_uses,
    relabel,  ///< Along the absorbed leaders' lists of members.
    sweep,    ///< Over all classes, for the rest of a list that is too long for one thread.
    reinsert,
    insert_postponed,
    find_leaders,  ///< This and the next two undo unions by hash: the smallest id leads again.
    find_smallest,
    follow_smallest,
    done,
  };

  struct counters {
    std::uint64_t listed;
    std::uint32_t queued;
    std::uint32_t rows;  ///< That use the relabelled classes, or that took a slot.
    std::uint32_t unfinished;
    std::uint32_t postponed;
  };

  struct state {
    std::uint64_t listed;  ///< If not 0, this is the second half of `reinsert`.
    std::uint64_t slots_used;
    std::uint32_t absorbed;
    std::uint32_t relabelled;
    std::uint32_t uses;
    std::uint32_t postponed;
    std::uint32_t round;
    phase now;
  };

  congruence graph;
  std::uint32_t rows;
  std::uint32_t classes;
  use_index uses;
  class_id* next_member;  ///< Each leader heads a list of its members that are some row's child.
  std::uint32_t* last_rounds;
  class_id* absorbed;
  class_id* relabelled;
  row_id* postponed;
  balancer_type balancer;
  std::uint64_t* block_sums;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    if (at.now == phase::relabel) return at.absorbed <= Policy::small_round;
    if (at.now == phase::insert_postponed) return at.postponed <= Policy::small_round;
    return at.now == phase::reinsert && at.uses <= Policy::small_round;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t busy_warps(Context& /*ctx*/, const state& at,
                                            std::uint32_t warps) const {
    if (at.now == phase::relabel) return ceil_div(at.absorbed, Context::lanes);
    return at.now == phase::reinsert && at.listed == 0 ? at.relabelled : warps;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::insert_all || at.now == phase::reinsert ||
        at.now == phase::insert_postponed) {
      at.absorbed = counted.queued + (at.listed != 0 ? at.absorbed : 0);
      at.slots_used = counted.rows + (at.now != phase::insert_all ? at.slots_used : 0);
      at.postponed = at.now == phase::reinsert ? at.postponed + counted.postponed : 0;
      at.listed = counted.listed;
      if (at.listed != 0) return at;
      at.now = at.absorbed == 0 ? when_settled(at)
               : at.round == 0  ? phase::count_uses
                                : phase::relabel;
      at.relabelled = at.uses = 0;
      ++at.round;
    } else if (at.now == phase::relabel || at.now == phase::sweep) {
      at.relabelled += counted.queued;
      at.uses += counted.rows;
      at.now = counted.unfinished != 0 ? phase::sweep
               : at.uses == 0          ? when_settled(at)
               : has_room(at, at.uses) ? phase::reinsert
                                       : phase::clear;
    } else {
      at.now = at.now == phase::start ? phase::insert_all
                                      : static_cast<phase>(static_cast<unsigned>(at.now) + 1);
    }
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    if (at.now == phase::reinsert) {
      reinsert(ctx, workers, at, counts);
    } else if (at.now == phase::relabel) {
      relabel(ctx, workers, at, counts);
    } else if (at.now == phase::sweep) {
      sweep(ctx, workers, at, counts);
    } else if (at.now == phase::insert_all || at.now == phase::insert_postponed) {
      insert_rows(ctx, workers, at, counts);
    } else if (at.now <= phase::clear) {
      workers.for_each(ctx, graph.table.size,
                       [&](std::uint64_t slot) { graph.table.slots[slot] = hash_index::empty; });
      if (at.now == phase::start) start(ctx, workers);
    } else if (at.now >= phase::find_leaders) {
      restore_smallest(ctx, workers, at.now);
    } else {
      index_uses(ctx, workers, at.now);
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool has_room(const state& at, std::uint32_t to_insert) const {
    return at.slots_used + min(to_insert, rows) <= graph.table.size - graph.table.size / 4;
  }

  /// What follows a round that leaves no row to insert again.
  [[nodiscard]] VYRE_HOST_DEVICE phase when_settled(const state& at) const {
    if (at.postponed != 0)
      return has_room(at, at.postponed) ? phase::insert_postponed : phase::clear;
    return is_deep(at.round) ? phase::find_leaders : phase::done;
  }

  /// Children become their leaders, so classes that the caller's unions absorbed are never used.
  template <class Context>
  VYRE_HOST_DEVICE void start(Context& ctx, warp_set workers) const {
    workers.for_each(ctx, classes, [&](std::uint64_t id) {
      graph.labels[id] = static_cast<class_id>(id);
      next_member[id] = no_id;
      uses.offsets[id] = 0;
    });
    workers.for_each(ctx, rows, [&](std::uint64_t row) {
      graph.duplicates.parents[row] = static_cast<row_id>(row);
      last_rounds[row] = 0;
      for_each_child(row, [&](class_id& child) { child = graph.classes.find(ctx, child); });
    });
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_child(std::uint64_t row, Visit visit) const {
    const packed_row own = graph.rows[row];
    for (std::uint32_t child = 0; child < own.arity; ++child)
      visit(graph.children[own.first_child + child]);
  }

  /// All rows, or the postponed ones. Either way none stays postponed.
  template <class Context>
  VYRE_HOST_DEVICE void insert_rows(Context& ctx, warp_set workers, const state& at,
                                    counters* counts) const {
    const bool takes_all = at.now == phase::insert_all;
    std::uint32_t inserted = 0;
    workers.warp_for_each(
        ctx, takes_all ? rows : at.postponed, Context::lanes, [&](std::uint32_t index) {
          const row_id row = takes_all || index == no_id ? index : postponed[index];
          if (row != no_id && at.postponed != 0) last_rounds[row] = 0;
          const bool is_live = row != no_id && graph.is_live(ctx, row);
          inserted +=
              graph.insert(ctx, is_live ? row : no_id, at.round, {absorbed, &counts->queued}) ? 1
                                                                                              : 0;
        });
    relaxed::add_from_warp(ctx, &counts->rows, inserted);
  }

  template <class Context>
  VYRE_HOST_DEVICE void index_uses(Context& ctx, warp_set workers, phase part) const {
    const prefix_sum sum{classes, block_sums};
    const auto count_of = [&](std::uint64_t id) { return uses.offsets[id]; };
    if (part == phase::sum_uses) return sum.reduce(ctx, count_of);
    if (part == phase::place_uses) {
      const std::uint64_t total =
          sum.distribute(ctx, count_of, [&](std::uint64_t id, std::uint64_t before) {
            uses.offsets[id] += static_cast<std::uint32_t>(before);
          });
      if (ctx.global_thread() + 1 == ctx.grid_threads())
        uses.offsets[classes] = static_cast<std::uint32_t>(total);
      return;
    }
    const auto now = part == phase::count_uses ? use_index::pass::count : use_index::pass::list;
    workers.for_each(ctx, rows, [&](std::uint64_t row) {
      if (graph.duplicates.parents[row] != row) return;
      for_each_child(
          row, [&](class_id child) { uses.enter(ctx, now, child, static_cast<row_id>(row)); });
    });
  }

  /// A warp collective: moves each lane's member, if it has one that is used, to `leader`.
  /// Returns its uses.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t move(Context& ctx, class_id member, class_id leader,
                                      append_queue<class_id> moved) const {
    const std::uint32_t count = member == no_id ? 0 : uses.count(member);
    if (count != 0) {
      graph.labels[member] = leader;
      next_member[member] = ctx.atomic_exchange(next_member + leader, member, memory_order::relaxed,
                                                memory_scope::device);
    }
    moved.push_if(ctx, count != 0, member);
    return count;
  }

  template <class Context>
  VYRE_HOST_DEVICE void relabel(Context& ctx, warp_set workers, const state& at,
                                counters* counts) const {
    // A sweep takes about as long as following this many links.
    const std::uint64_t max_links = classes / ctx.grid_threads() + 16;
    std::uint32_t found = 0;
    workers.warp_for_each(ctx, at.absorbed, Context::lanes, [&](std::uint32_t index) {
      class_id member = index == no_id ? no_id : absorbed[index];
      const class_id leader = member == no_id ? no_id : graph.classes.find(ctx, member);
      for (std::uint64_t links = 0; links < max_links && ctx.any(member != no_id); ++links) {
        const class_id following = member == no_id ? no_id : next_member[member];
        found += move(ctx, member, leader, {relabelled, &counts->queued});
        member = following;
      }
      if (member != no_id) relaxed::store(ctx, &counts->unfinished, 1);
    });
    relaxed::add_from_warp(ctx, &counts->rows, found);
  }

  template <class Context>
  VYRE_HOST_DEVICE void sweep(Context& ctx, warp_set workers, const state& at,
                              counters* counts) const {
    std::uint32_t found = 0;
    workers.warp_for_each(ctx, classes, Context::lanes, [&](class_id member) {
      const class_id label = member == no_id ? no_id : graph.labels[member];
      const class_id leader = member == no_id ? no_id : graph.classes.find(ctx, label);
      found += move(ctx, leader != label ? member : no_id, leader,
                    {relabelled + at.relabelled, &counts->queued});
    });
    relaxed::add_from_warp(ctx, &counts->rows, found);
  }

  template <class Context>
  VYRE_HOST_DEVICE void reinsert(Context& ctx, warp_set workers, const state& at,
                                 counters* counts) const {
    // A second half appends to what the first half absorbed.
    reinsert_job job{graph,
                     uses,
                     last_rounds,
                     at.round,
                     {absorbed + (at.listed != 0 ? at.absorbed : 0), &counts->queued},
                     {postponed + at.postponed, &counts->postponed}};
    if (at.listed != 0) {
      balancer.expand_listed(ctx, workers, job, at.listed);
    } else {
      workers.warp_for_each(
          ctx, at.relabelled, workers.even_share<Context>(at.relabelled), [&](std::uint32_t index) {
            balancer.expand(ctx, job, index == no_id ? no_id : relabelled[index], &counts->listed);
          });
    }
    relaxed::add_from_warp(ctx, &counts->rows, job.inserted);
  }

  template <class Context>
  VYRE_HOST_DEVICE void restore_smallest(Context& ctx, warp_set workers, phase part) const {
    class_id* const parents = graph.classes.parents;
    workers.for_each(ctx, classes, [&](std::uint64_t index) {
      const auto id = static_cast<class_id>(index);
      class_id& leader = graph.labels[id];
      if (part == phase::find_leaders) {
        leader = graph.classes.find(ctx, id);
      } else if (part == phase::find_smallest) {
        if (id < relaxed::load(ctx, parents + leader)) relaxed::lower(ctx, parents + leader, id);
      } else if (id != leader) {
        parents[id] = parents[leader];
      }
    });
  }
};

}  // namespace vyre::egraph::detail
