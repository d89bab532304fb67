// All the sweeps of one scan, side by side in one device-side loop. It ends at once if the filter
// has coped and no rule is always swept.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/phase_loop.hpp>
#include <vyre/scan/detail/sweep/chunk_sweep.hpp>
#include <vyre/scan/detail/sweep/tracking.hpp>

namespace vyre::scan::detail {

struct sweep_machine {
  enum class phase : std::uint32_t {
    edges,      ///< Marks the rules that cross an edge of a stream's piece as hard there.
    list,       ///< The automata that have text to sweep.
    widen,      ///< Their hard stretches, to clean boundaries.
    disown,     ///< Takes back what the filter recorded in those.
    divide,     ///< The automata's chunks.
    begin,      ///< Reads each chunk.
    hand_over,  ///< From each chunk to the next.
    choose,     ///< Some of the positions that outlive chunks,
    transfer,   ///< what each chunk would make of them,
    spread,     ///< and from that, where they are active.
    add,        ///< Those join the exits,
    forget,     ///< and make room for others.
    record,
    flush,  ///< Empties a cache that has long been too full.
    done,
  };

  struct state {
    phase now;
    std::uint32_t swept;
    std::uint32_t round;
    bool has_flushed;
    std::uint64_t tasks;
  };

  struct counters {
    std::uint64_t next_task;
    std::uint64_t tasks;
    std::uint32_t swept;
    std::uint32_t hard;
    std::uint32_t unsettled;
    std::uint32_t tracks;
  };

  sweep_job job;
  sweep_states states;
  state* last;  ///< For the spill.
  chunk_limits limits;
  span<std::uint32_t> cache_memory;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const {
    const bool is_idle = is_spilling()
                             ? last->swept == 0 || !job.out.sink.awaits_spill()
                             : !is_piece() && job.data.automaton_count == job.data.filtered_count &&
                                   *job.hard.exist == 0;
    return {is_idle ? phase::done : phase::edges, 0, 0, false, 0};
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::edges && is_spilling())
      return {phase::record, last->swept, 0, false, last->tasks};
    if (at.now == phase::list) at.swept = counted.swept;
    if (at.now == phase::divide) at.tasks = counted.tasks;
    at.round += at.now == phase::hand_over ? 1 : 0;
    at.has_flushed = at.now == phase::flush;
    at.now = after(at, counted);
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, vyre::detail::warp_set workers, const state& at,
                            counters* counted) const {
    const auto for_each_chunk = [&](auto visit) {
      for_each_task(ctx, counted, at.tasks, [&](std::uint64_t task) {
        visit_chunk(at, task, [&](const swept_chunks& own, std::uint32_t chunk) {
          visit(chunk_sweep<Context>{ctx, own}, chunk);
        });
      });
    };
    const auto raise = [&](std::uint32_t& flag) { vyre::detail::relaxed::store(ctx, &flag, 1U); };
    switch (at.now) {
      case phase::edges:
        return mark_edges(ctx, workers);
      case phase::list:
        return workers.for_each(ctx, job.data.automaton_count, [&](std::uint64_t automaton) {
          list(ctx, static_cast<std::uint32_t>(automaton), *counted);
        });
      case phase::divide:
        return divide(ctx, at, *counted);
      case phase::widen:
        return widen(ctx, workers, at);
      case phase::disown:
        return workers.for_each(ctx, job.out.sink.tile_count,
                                [&](std::uint64_t tile) { disown(ctx, tile); });
      case phase::begin:
        return for_each_chunk([&](const chunk_sweep<Context>& own, std::uint32_t chunk) {
          if (!own.begin(chunk)) raise(counted->unsettled);
        });
      case phase::hand_over:
        return for_each_chunk([&](const chunk_sweep<Context>& own, std::uint32_t chunk) {
          const sweep_outcome outcome = own.hand_over(chunk, at.round);
          if (outcome.grew_exit) raise(counted->unsettled);
          if (outcome.added_tracked) raise(counted->tracks);
        });
      case phase::choose:
        return workers.for_each(ctx, at.swept, [&](std::uint64_t swept) {
          tracking<Context>{ctx, {job, states, states.swept[swept]}}.complete_cycles(at.round);
        });
      case phase::transfer:
        return for_each_tracking(ctx, workers, at, tracked_positions::most,
                                 [](const tracking<Context>& own, std::uint32_t chunk,
                                    unsigned index) { own.find_transfer(chunk, index); });
      case phase::spread:
        return spread(ctx, at);
      case phase::add:
        return for_each_tracking(ctx, workers, at, 1,
                                 [](const tracking<Context>& own, std::uint32_t chunk,
                                    unsigned /*part*/) { own.add_to_exit(chunk); });
      case phase::forget:
        return workers.for_each(ctx, at.swept,
                                [&](std::uint64_t swept) { states.swept[swept].tracked.clear(); });
      case phase::record:
        return for_each_chunk(
            [&](const chunk_sweep<Context>& own, std::uint32_t chunk) { own.record(chunk); });
      default:
        return workers.for_each(ctx, cache_memory.size(),
                                [&](std::uint64_t word) { cache_memory[word] = 0; });
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void finish(Context& ctx, const state& at) const {
    if (ctx.global_thread() != 0) return;
    if (!is_spilling()) *last = at;
    if (at.has_flushed) *job.unbuilt_steps = 0;
  }

 private:
  /// For each word of the cache. Building the states again then costs little beside what was lost.
  static constexpr std::uint64_t unbuilt_steps_to_flush = 16;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_spilling() const {
    return job.out.tiles == recorded_tiles::spilled;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_piece() const {
    return job.edges.entry != nullptr || job.edges.exit != nullptr;
  }

  [[nodiscard]] VYRE_HOST_DEVICE phase after(const state& at, const counters& counted) const {
    const bool at_once = job.out.sink.takes_all_at_once();
    switch (at.now) {
      case phase::edges:
        return phase::list;
      case phase::list:
        if (at.swept == 0) return phase::done;
        return counted.hard != 0 ? phase::widen : phase::divide;
      case phase::widen:
        return at_once ? phase::divide : phase::disown;
      case phase::disown:
        return phase::divide;
      case phase::divide:
        return phase::begin;
      case phase::begin:
        return counted.unsettled != 0 ? phase::hand_over : after_recording();
      case phase::hand_over:
        if (counted.unsettled != 0) return counted.tracks != 0 ? phase::choose : phase::hand_over;
        return at_once ? after_recording() : phase::record;
      case phase::choose:
        return phase::transfer;
      case phase::transfer:
        return phase::spread;
      case phase::spread:
        return phase::add;
      case phase::add:
        return phase::forget;
      case phase::forget:
        return phase::hand_over;
      case phase::record:
        return after_recording();
      default:
        return phase::done;
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE phase after_recording() const {
    return *job.unbuilt_steps > unbuilt_steps_to_flush * job.cache.pool_words ? phase::flush
                                                                              : phase::done;
  }

  /// Tasks differ widely, so a warp takes the next ones when it is free.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE static void for_each_task(Context& ctx, counters* counted, std::uint64_t count,
                                             Visit visit) {
    const vyre::detail::warp_set workers = vyre::detail::warp_set::of_grid(ctx);
    const std::uint64_t share =
        min(ceil_div(count, std::uint64_t{workers.warps}), std::uint64_t{Context::lanes});
    VYRE_ROLLED
    for (std::uint64_t first = workers.warp * share; first < count;) {
      if (ctx.lane() < share && first + ctx.lane() < count) visit(first + ctx.lane());
      ctx.sync_warp();
      if (ctx.lane() == 0) first = vyre::detail::relaxed::add(ctx, &counted->next_task, share);
      first = ctx.shuffle(first, 0) + workers.warps * share;
    }
  }

  template <class Visit>
  VYRE_HOST_DEVICE void visit_chunk(const state& at, std::uint64_t task, Visit visit) const {
    swept_automaton& own = states.owner_of(task, at.swept);
    visit(swept_chunks{job, states, own}, static_cast<std::uint32_t>(task - own.first_task));
  }

  /// Calls `visit(tracking, chunk, part)` for the automata that track positions.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_tracking(Context& ctx, vyre::detail::warp_set workers,
                                          const state& at, unsigned parts, Visit visit) const {
    workers.for_each(ctx, at.tasks * parts, [&](std::uint64_t index) {
      const auto part = static_cast<unsigned>(index / at.tasks);
      visit_chunk(at, index - part * at.tasks,
                  [&](const swept_chunks& chunks, std::uint32_t chunk) {
                    if (!chunks.own.tracked.is_empty())
                      visit(tracking<Context>{ctx, chunks}, chunk, part);
                  });
    });
  }

  // One team for all, since it takes turns at the two halves of its shared memory.
  template <class Context>
  VYRE_HOST_DEVICE void spread(Context& ctx, const state& at) const {
    vyre::detail::block_team<Context> block{ctx};
    for (std::uint64_t swept = ctx.block(); swept < at.swept; swept += ctx.blocks()) {
      swept_automaton& own = states.swept[swept];
      if (!own.tracked.is_empty()) tracking<Context>{ctx, {job, states, own}}.spread(block);
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void mark_edges(Context& ctx, vyre::detail::warp_set workers) const {
    if (is_spilling() || !is_piece()) return;
    workers.warp_for_each(ctx, job.data.filtered_count,
                          workers.even_share<Context>(job.data.filtered_count),
                          [&](std::uint32_t rule) {
                            if (rule != vyre::detail::no_id)
                              settling<Context>{ctx, job, rule}.mark_edges();
                          });
  }

  template <class Context>
  VYRE_HOST_DEVICE void list(Context& ctx, std::uint32_t automaton, counters& counted) const {
    using vyre::detail::relaxed::add;
    const bool is_filtered = automaton < job.data.filtered_count;
    if (is_filtered && job.hard.counts[automaton] == 0) return;
    const sweep_automaton& tables = job.data.automata[automaton];
    const wake_source* sources = job.data.sources + tables.first_source;
    if (!is_piece() && !job.wakes.has_all(ctx, sources, tables.needed_sources)) return;
    if (is_filtered) add(ctx, &counted.hard, 1U);
    swept_automaton& own = states.swept[add(ctx, &counted.swept, 1U)];
    own.automaton = automaton;
    own.hard = {};
    own.tracked.clear();
  }

  template <class Context>
  VYRE_HOST_DEVICE void divide(Context& ctx, const state& at, counters& counted) const {
    if (ctx.block() != 0) return;
    const std::uint64_t tasks = limits.divide(ctx, job, states, at.swept);
    if (ctx.thread() == 0) counted.tasks = tasks;
  }

  template <class Context>
  VYRE_HOST_DEVICE void widen(Context& ctx, vyre::detail::warp_set workers, const state& at) const {
    // A thread takes a few regions, far apart, since hard ones come in clusters. Their other ends
    // go to another warp.
    constexpr std::uint32_t share = 4;
    const hard_regions& hard = job.hard;
    const std::uint32_t spacing = (hard.last - hard.first) / share + 1;
    workers.for_each(ctx, std::uint64_t{2} * at.swept * spacing, [&](std::uint64_t task) {
      swept_automaton& own = states.swept[task / spacing / 2];
      const bool forwards = task / spacing % 2 != 0;
      const std::uint32_t rule = own.automaton;
      const auto first = hard.first + static_cast<std::uint32_t>(task % spacing);
      if (rule >= job.data.filtered_count) return;
      if (hard.is_everywhere(ctx, rule)) {
        if (!forwards) return;
        if (first == hard.first) own.hard.add(ctx, {hard.first, hard.last + 1});
        const std::uint32_t part = hard.first + (first - hard.first) * share;
        return hard.add(ctx, rule, part, min(part + share, hard.last + 1));
      }
      const settling<Context> stretches{ctx, job, rule};
      for (std::uint32_t region = first; region <= hard.last; region += spacing) {
        if (!hard.by_rule[rule].has(ctx, region)) continue;
        own.hard.add(ctx, forwards ? region_range{region, stretches.clean_end(region + 1)}
                                   : region_range{stretches.clean_beginning(region), region});
      }
    });
  }

  // A tile that ran out of slots no longer knows its matches, so the filter finds them again.
  template <class Context>
  VYRE_HOST_DEVICE void disown(Context& ctx, std::uint64_t tile) const {
    const match_sink& sink = job.out.sink;
    const std::uint32_t count = sink.tiles[tile].count;
    const std::uint64_t begin = tile * sink.tile_bytes;
    const std::uint32_t end = job.hard.region_of(begin + sink.tile_bytes - 1) + 1;
    if (count == 0 || job.hard.for_any_rule.find(ctx, job.hard.region_of(begin), end) == end)
      return;
    if (count > sink.tile_slots) {
      sink.tiles[tile] = {};
      sink.revisits.set(ctx, static_cast<std::uint32_t>(tile));
      return vyre::detail::relaxed::store(ctx, &sink.totals->cleared, 1U);
    }
    std::uint32_t* slots = sink.slots + tile * sink.tile_slots;
    std::uint32_t kept = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::uint32_t packed = slots[index];
      const std::uint32_t rule = job.data.filtered_by_rank[packed & rank_mask];
      if (rule == absent || !job.hard.has(ctx, rule, begin + (packed >> rank_bits)))
        slots[kept++] = packed;
    }
    sink.tiles[tile].count = kept;
  }
};

}  // namespace vyre::scan::detail
