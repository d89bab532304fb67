// Semi-naive evaluation of one stratum as a device-side loop. A round joins each rule with the
// words that the last one found, merges what is new, and indexes it. The host is asked only for
// memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/kernels/interpreter.hpp>
#include <vyre/parallel/phase_loop.hpp>

namespace vyre::datalog::detail {

/// A machine for `phase_loop`.
template <unsigned Lanes>
struct fixed_point {
  enum class phase : std::uint32_t {
    start,
    join,
    join_shared,  ///< The loops that the phase before gave away.
    relist,
    merge,
    count_entries,
    add_chunks,
    place_entries,
    fixed,
    done,  ///< For this launch.
  };

  struct state {
    phase now = phase::start;
    phase resumes_at = phase::join;
    std::uint32_t stage = 0;
    std::uint32_t list = 0;  ///< The one that this phase fills.
    std::uint64_t round = 0;
    phase_counts counted{};  ///< By this stage, but `shared` by the phase before.
    std::uint64_t fresh_in_round = 0;
    std::uint64_t fresh_in_last_round = 0;
  };
  using counters = phase_counts;

  stratum_tables tables;
  const seed* seeds;
  const stage* stages;
  std::uint32_t stage_count;
  bool is_recursive;
  loop_list lists[2];
  std::uint32_t patience;
  std::uint32_t small_round;

  /// Each warp has a pile and then its registers, in shared memory from this offset unless
  /// `frames`.
  std::uint32_t shared_offset;
  std::uint32_t warp_cells;
  std::uint32_t* frames;

  std::uint64_t* ticks;  ///< For each step, or null.
  state initial;
  std::uint64_t last_round;  ///< Of this launch.
  state* outcome;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return initial; }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::start) return go(at, at.resumes_at);
    at.counted = {counted.shared, at.counted.fresh + counted.fresh,
                  at.counted.signals | counted.signals};
    const auto has = [&](std::uint32_t signal) { return (at.counted.signals & signal) != 0; };
    if (has(signals::overflowed))
      return stop(at, at.now == phase::join_shared ? phase::join : at.now);
    switch (at.now) {
      case phase::join:
      case phase::join_shared:
        at.list ^= 1U;
        if (counted.shared.listed != 0) return go(at, phase::join_shared);
        if (!is_recursive || stages[at.stage].relations.size() == 0) break;
        if (has(signals::crowded)) return stop(at, phase::relist);
        return go(at, has(signals::populous | signals::regrown) ? phase::relist : phase::merge);
      case phase::relist:
        return go(at, phase::merge);
      case phase::merge:
        at.counted.signals = 0;
        if (at.counted.fresh == 0 || stages[at.stage].bucket_indexes.size() == 0) break;
        return go(at, phase::count_entries);
      case phase::count_entries:
        return go(at, has(signals::outgrown) ? phase::add_chunks : phase::place_entries);
      case phase::add_chunks:
        return go(at, phase::place_entries);
      default:
        break;
    }
    return after_stage(at);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    return items_of(at) <= small_round;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t busy_warps(Context& /*ctx*/, const state& at,
                                            std::uint32_t warps) const {
    return is_small(at) ? min(warps, max(static_cast<std::uint32_t>(items_of(at)), 1U)) : warps;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counted) const {
    workers.warps = busy_warps(ctx, at, workers.warps);
    if (at.now == phase::join || at.now == phase::join_shared) {
      join(ctx, workers, at, counted);
    } else if (at.now == phase::relist) {
      relist(ctx, workers, at);
    } else if (at.now == phase::merge) {
      merge(ctx, workers, at);
    } else if (at.now != phase::start) {
      index(ctx, workers, at, counted);
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void finish(Context& ctx, const state& at) const {
    if (ctx.global_thread() == 0) *outcome = at;
  }

 private:
  /// About how many a phase begins with.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t items_of(const state& at) const {
    if (at.now == phase::start || at.now == phase::done || at.now == phase::relist)
      return unlimited;
    if (at.now == phase::join_shared) return 32 * loop_list::slices_in(at.counted.shared.listed);
    if (at.now != phase::join) return at.counted.fresh;
    const std::uint64_t once = at.round == 0 ? stages[at.stage].seeds.size() * Lanes : 0;
    return once + at.fresh_in_round + at.fresh_in_last_round;
  }

  VYRE_HOST_DEVICE static state go(state at, phase to) {
    at.now = to;
    return at;
  }

  VYRE_HOST_DEVICE static state stop(state at, phase resumes_at) {
    at.resumes_at = resumes_at;
    return go(at, phase::done);
  }

  [[nodiscard]] VYRE_HOST_DEVICE state after_stage(state at) const {
    at.fresh_in_round += at.counted.fresh;
    at.counted = {};
    if (++at.stage < stage_count) return go(at, phase::join);
    at.stage = 0;
    at.fresh_in_last_round = at.fresh_in_round;
    at.fresh_in_round = 0;
    ++at.round;
    if (!is_recursive || at.fresh_in_last_round == 0) return stop(at, phase::fixed);
    return at.round > last_round ? stop(at, phase::join) : go(at, phase::join);
  }

  VYRE_HOST_DEVICE static std::uint32_t parity_of(std::uint64_t round) {
    return round % 2 != 0 ? 1 : 0;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t* cells_of_warp(Context& ctx) const {
    if (frames != nullptr) return frames + ctx.global_thread() / Lanes * warp_cells;
    return reinterpret_cast<std::uint32_t*>(ctx.shared() + shared_offset) + ctx.warp() * warp_cells;
  }

  template <class Context>
  VYRE_HOST_DEVICE void join(Context& ctx, warp_set workers, const state& at,
                             counters* counted) const {
    std::uint32_t* const cells = cells_of_warp(ctx);
    const join_frame<Lanes> frame{cells + slot_pile<Lanes>::room};
    interpreter<Lanes> job{tables, frame, cells, parity_of(at.round), counted};
    warp_join<Context, interpreter<Lanes>> loops{
        ctx, job, frame, lists[at.list], &counted->shared, patience, is_small(at)};
    const bool is_shared = at.now == phase::join_shared;
    const index_range own_seeds = stages[at.stage].seeds;
    const auto size_of = [&](std::uint32_t index) -> std::uint64_t {
      if (is_shared) return loop_list::slices_in(at.counted.shared.listed);
      const seed each = seeds[own_seeds.first + index];
      if (each.relation == none) return at.round == 0 ? 1 : 0;
      return tables.growing[each.relation].counts->fresh[parity_of(at.round + each.lag)];
    };
    const auto run_loops = [&](std::uint32_t index, std::uint64_t first, std::uint64_t end) {
      while (first < end) {
        if (ctx.any((relaxed::load(ctx, &counted->signals) & signals::overflowed) != 0)) return;
        std::uint32_t base = 0;
        index_range own{};
        if (is_shared) {
          first = loops.take(lists[at.list ^ 1U], at.counted.shared.listed, first, end, base, own);
        } else {
          base = seeds[own_seeds.first + index].step;
          if (ctx.lane() == 0)
            own = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end)};
          first = end;
        }
        const std::uint64_t began = ticks != nullptr ? ticks_of(ctx) : 0;
        loops.run(base, own);
        job.finish_rule(ctx);
        if (ticks != nullptr && ctx.lane() == 0)
          relaxed::add(ctx, ticks + base, ticks_of(ctx) - began);
      }
    };
    // Neighbouring words tend to cost alike, so short runs even the warps out.
    constexpr std::uint32_t longest_run = Lanes == 1 ? 256 : Lanes;
    workers.for_each_run(ctx, is_shared ? 1 : own_seeds.size(), 1, longest_run, size_of, run_loops);
    loops.finish();
  }

  /// Lists the fresh slots anew, in their order, which is also that of the known ones.
  template <class Context>
  VYRE_HOST_DEVICE void relist(Context& ctx, warp_set workers, const state& at) const {
    const index_range own = stages[at.stage].relations;
    const growing_relation* const relations = tables.growing + own.first;
    const auto size_of = [&](std::uint32_t index) -> std::uint64_t {
      const growing_relation& each = relations[index];
      const bool is_stale = each.is_regrown && (at.counted.signals & signals::regrown) != 0;
      return is_stale || each.is_populous(each.counts->fresh[parity_of(at.round)])
                 ? each.fresh.slots
                 : 0;
    };
    slot_pile<Lanes> pile{cells_of_warp(ctx)};
    workers.for_each_run(
        ctx, own.size(), 256, 4096, size_of,
        [&](std::uint32_t index, std::uint64_t first, std::uint64_t end) {
          const growing_relation& each = relations[index];
          const key_table fresh = each.fresh;
          for (; first < end; first += Lanes) {
            const auto slot = static_cast<std::uint32_t>(first + ctx.lane());
            pile.push(ctx, first + ctx.lane() < end && *fresh.payload(slot) != 0 ? slot : no_id);
            if (pile.is_full() || (first + Lanes >= end && pile.size() != 0))
              pile.unload(ctx, each, &each.counts->relisted);
          }
        });
  }

  template <class Context>
  VYRE_HOST_DEVICE void merge(Context& ctx, warp_set workers, const state& at) const {
    const index_range own = stages[at.stage].relations;
    const growing_relation* const relations = tables.growing + own.first;
    const std::uint32_t parity = parity_of(at.round);
    workers.for_each(ctx, own.size(), [&](std::uint64_t index) {
      relations[index].counts->fresh[parity ^ 1U] = 0;
      relations[index].counts->relisted = 0;
    });
    workers.for_each_run(
        ctx, own.size(), 32, 1024,
        [&](std::uint32_t index) -> std::uint64_t {
          return relations[index].counts->fresh[parity];
        },
        [&](std::uint32_t index, std::uint64_t first, std::uint64_t end) {
          growing_relation{relations[index]}.merge(ctx, first, end);
        });
  }

  template <class Context>
  VYRE_HOST_DEVICE void index(Context& ctx, warp_set workers, const state& at,
                              counters* counted) const {
    const index_range own = stages[at.stage].bucket_indexes;
    const bucket_index* const indexes = tables.buckets + own.first;
    const bool is_counting = at.now == phase::count_entries;
    if (at.now == phase::place_entries)
      workers.for_each(ctx, own.size(),
                       [&](std::uint64_t each) { indexes[each].counts->outgrown = 0; });
    const auto size_of = [&](std::uint32_t number) -> std::uint64_t {
      const bucket_index& each = indexes[number];
      if (at.now == phase::add_chunks) return each.counts->outgrown;
      if (is_counting && (at.counted.signals & signals::regrown) != 0 && !each.is_regrown) return 0;
      return tables.growing[each.relation].counts->fresh[parity_of(at.round)];
    };
    std::uint32_t raised = 0;
    workers.for_each_run(ctx, own.size(), 32, 1024, size_of,
                         [&](std::uint32_t number, std::uint64_t first, std::uint64_t end) {
                           const bucket_index& each = indexes[number];
                           for (std::uint64_t row = first + ctx.lane(); row < end; row += Lanes) {
                             if (is_counting && relaxed::load(ctx, &each.counts->is_full) != 0)
                               break;
                             raised |= at.now == phase::add_chunks
                                           ? each.add_chunk(ctx, each.outgrown_slots[row])
                                           : each.add(ctx, tables.growing[each.relation], row,
                                                      is_counting);
                           }
                         });
    raised = ctx.reduce_or(raised);
    if (ctx.lane() == 0 && raised != 0) relaxed::set_bits(ctx, &counted->signals, raised);
  }
};

}  // namespace vyre::datalog::detail
