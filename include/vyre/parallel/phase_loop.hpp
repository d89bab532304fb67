// A device-side loop whose next phase depends on what the last one counted. Runs of small phases
// stay in one block, where a barrier costs a twentieth of a grid's.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::detail {

// A machine names a `state`, which each block works out for itself, and `counters`, which start
// each phase at zero and are changed by atomics. It offers:
//   first()                          a state whose phase counts nothing
//   next(state, counters)
//   run(ctx, warp_set, state, counters*)    may use a block team if every warp is busy
// and, if it needs them:
//   is_last(state)                   by default, whether its member `now` is `phase::done`
//   is_small(state)                  the last state is not small
//   busy_warps(ctx, state, warps)    the warps from this one on skip the phase
//   finish(ctx, state)               in every thread, with the last state

template <class Machine>
struct phase_record {
  typename Machine::state state;
  typename Machine::counters counted;
};

/// A phase reads one record and fills another, while the third is cleared.
inline constexpr unsigned phase_records = 3;

template <class Machine, unsigned Threads>
struct phase_loop {
  using state = typename Machine::state;
  using counters = typename Machine::counters;
  static constexpr unsigned max_block_threads = Threads;
  static constexpr unsigned min_resident_blocks = 1;

  /// One thread decides for its block: with every warp doing so, a short phase takes a third
  /// longer.
  struct decision {
    state now;
    std::uint32_t busy_warps;
    bool last;
    bool alone;
    counters counted;  ///< By a phase that runs alone.
  };
  static constexpr std::size_t shared_bytes = block_team_shared_bytes + sizeof(decision);

  Machine machine;
  phase_record<Machine>* records;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    const auto turn = static_cast<unsigned>(step % phase_records);
    phase_record<Machine>& out = records[after(turn)];
    auto& shared = *reinterpret_cast<decision*>(ctx.shared() + block_team_shared_bytes);
    if (ctx.thread() == 0) {
      decide(
          ctx, shared,
          step == 0 ? machine.first() : machine.next(records[turn].state, records[turn].counted));
      if (ctx.block() == 0) {
        out.state = shared.now;
        records[after(after(turn))].counted = {};
        if (step == 0) out.counted = {};
      }
    }
    ctx.sync_block();
    if (shared.last) {
      if constexpr (requires { machine.finish(ctx, shared.now); }) machine.finish(ctx, shared.now);
      return false;
    }

    const bool alone = shared.alone;
    if (alone && ctx.block() != 0) return true;
    const warp_set workers = alone ? warp_set::of_block(ctx) : warp_set::of_grid(ctx);
    do {
      if (workers.warp < shared.busy_warps)
        machine.run(ctx, workers, shared.now, alone ? &shared.counted : &out.counted);
      if (!alone) break;
      ctx.sync_block();
      if (ctx.thread() == 0) go_on_alone(ctx, shared, out);
      ctx.sync_block();
    } while (shared.alone);
    return true;
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE void decide(Context& ctx, decision& shared, const state& now) const {
    bool alone = false;
    if constexpr (requires { machine.is_small(now); }) alone = machine.is_small(now);
    std::uint32_t busy = (alone ? warp_set::of_block(ctx) : warp_set::of_grid(ctx)).warps;
    if constexpr (requires { machine.busy_warps(ctx, now, busy); })
      busy = machine.busy_warps(ctx, now, busy);
    if constexpr (requires { machine.is_last(now); }) {
      shared = {now, busy, machine.is_last(now), alone, {}};
    } else {
      shared = {now, busy, now.now == Machine::phase::done, alone, {}};
    }
  }

  /// Takes the next phase if it is small too, and else hands the last one's record to the grid.
  template <class Context>
  VYRE_HOST_DEVICE void go_on_alone(Context& ctx, decision& shared,
                                    phase_record<Machine>& out) const {
    const phase_record<Machine> done{shared.now, shared.counted};
    decide(ctx, shared, machine.next(done.state, done.counted));
    if (!shared.alone) out = done;
  }

  VYRE_HOST_DEVICE static unsigned after(unsigned turn) {
    return turn + 1 == phase_records ? 0 : turn + 1;
  }
};

/// Room for the records of any machine.
inline constexpr std::size_t phase_scratch_bytes = 512;

/// Queues a machine's whole run as one launch.
template <unsigned Threads, class Backend, class Machine>
void run_phases(const Backend& backend, std::uint64_t max_blocks, const Machine& machine,
                std::byte* scratch) {
  static_assert(phase_records * sizeof(phase_record<Machine>) <= phase_scratch_bytes);
  using body = phase_loop<Machine, Threads>;
  backend.loop(
      {.shared_bytes = body::shared_bytes, .max_blocks = max<std::uint64_t>(max_blocks, 1)},
      body{machine, reinterpret_cast<phase_record<Machine>*>(scratch)});
}

}  // namespace vyre::detail
