// The one kernel of an engine. Every pass over the text is a walk, and they differ only in which
// chunks they read and in where states come from and go to.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/engines/engine_data.hpp>
#include <vyre/scan/run/chunk_reader.hpp>
#include <vyre/scan/run/chunks.hpp>
#include <vyre/scan/run/ledger.hpp>
#include <vyre/scan/run/text.hpp>

namespace vyre::scan::detail {

// A run-time choice, because the inner loops are most of what a user's compiler spends its time on.
enum class pass {
  guess,   ///< Each chunk, from the state that its warm-up gives.
  mend,    ///< The chunks whose entry is not the exit before them, from that exit.
  settle,  ///< The head of each span, for each probe.
  probe,   ///< Each span, for the probes that settled into distinct states.
  repair,  ///< Each span, from the state that the transfers give.
  spill,   ///< The chunks with a tile that ran out of slots.
};

/// All that a walk needs, whatever its engine.
template <class Word>
struct walk_job {
  pass kind;
  std::uint32_t group;  ///< Counts from 1.
  std::uint32_t
      batch_bit;  ///< If the group stands by for the filter, it runs only once this is demoted.
  text_view text;
  piece_edges<Word> edges;
  chunking cut;
  handover<Word> states;
  ledger book;
  boundary_map boundaries{};  ///< The group fills this in.

  /// For `probe`, an upper bound.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t task_count() const {
    if (kind == pass::settle || kind == pass::probe) {
      return cut.transfer_count() * states.probe_count;
    }
    return kind == pass::repair ? cut.span_count : cut.chunk_count;
  }
};

/// One team's share of a walk.
template <class Engine, unsigned RowBytes, bool InColumn, class Context>
class walker {
 public:
  using job_type = walk_job<typename Engine::word>;

  using reader_type = chunk_reader<Engine, RowBytes, InColumn, Context>;
  using team_type = typename reader_type::team_type;
  using machine_type = typename reader_type::machine_type;

  VYRE_HOST_DEVICE walker(Context& ctx, const job_type& job, team_type& team, machine_type& machine,
                          reader_type& reader)
      : ctx_{ctx}, job_{job}, team_{team}, machine_{machine}, reader_{reader} {}

  VYRE_HOST_DEVICE void run(std::uint32_t task_count, std::uint32_t task_chunks) {
    const auto stride = vyre::detail::task_stride::of<Engine::team_width>(ctx_);
    VYRE_ROLLED
    for (std::uint64_t first = stride.first; first < task_count; first += stride.step) {
      const bool has_task = first + stride.member < task_count;
      const std::uint32_t task =
          has_task ? task_at(static_cast<std::uint32_t>(first + stride.member)) : 0;
      std::uint32_t chunk = has_task ? begin_task(task) : job_.cut.chunk_count;
      VYRE_ROLLED
      for (std::uint32_t done = 0; done < task_chunks; ++done, ++chunk) {
        const bool reads = chunk < job_.cut.chunk_count && enter(chunk);
        if (cohort_any(reads)) read(chunk, reads);
        if (reads) leave(chunk);
      }
      if (has_task && is_probing()) machine_.store(states().outcome(span_of(task), probe_of(task)));
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE const auto& states() const { return job_.states; }
  [[nodiscard]] VYRE_HOST_DEVICE auto* entry(std::uint32_t chunk) const {
    return states().entries + states().at(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE auto* exit(std::uint32_t chunk) const {
    return states().exits + states().at(chunk);
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool keeps_states() const { return states().entries != nullptr; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_probing() const {
    return job_.kind == pass::settle || job_.kind == pass::probe;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool warms_up() const {
    return job_.kind == pass::guess || !keeps_states();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t task_at(std::uint32_t index) const {
    return job_.kind == pass::probe ? states().queue[index] : index;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t span_of(std::uint32_t task) const {
    return task % job_.cut.transfer_count();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t probe_of(std::uint32_t task) const {
    return task / job_.cut.transfer_count();
  }

  VYRE_HOST_DEVICE bool cohort_any(bool predicate) {
    return Engine::team_width == team_kind::thread ? ctx_.any(predicate) : predicate;
  }

  // Sets the machine's state, and returns the task's first chunk.
  VYRE_HOST_DEVICE std::uint32_t begin_task(std::uint32_t task) {
    if (warms_up()) {
      machine_.clear();
      return task;
    }
    std::uint32_t chunk = task;
    const typename Engine::word* addition = nullptr;
    if (is_probing()) {
      chunk = span_of(task) * job_.cut.span_chunks;
      if (probe_of(task) > 0) addition = states().seeds + states().at(probe_of(task) - 1);
    } else if (job_.kind == pass::repair) {
      chunk = task * job_.cut.span_chunks;
      if (task > 0) addition = states().span_entries + states().at(task);
    }
    machine_.load(job_.kind == pass::mend && chunk > 0 ? exit(chunk - 1) : entry(chunk));
    if (addition != nullptr) machine_.add(addition);
    return chunk;
  }

  // Whether the chunk has to be read. If it has been read from this state before, its exit will do.
  VYRE_HOST_DEVICE bool enter(std::uint32_t chunk) {
    if (job_.kind == pass::guess || job_.kind == pass::settle) return true;
    if (job_.kind == pass::spill) return awaits_spill(chunk);
    if (machine_.equals(entry(chunk))) {
      if (job_.kind != pass::mend) machine_.load(exit(chunk));
      return false;
    }
    if (job_.kind == pass::repair) machine_.store(entry(chunk));
    return true;
  }

  VYRE_HOST_DEVICE void leave(std::uint32_t chunk) {
    if (is_probing() || job_.kind == pass::spill) return;
    // The last pass to record a chunk reads it from its true state.
    const bool last = chunk + 1 == job_.cut.chunk_count;
    if (last && job_.edges.exit != nullptr) machine_.store(job_.edges.exit);
    if (job_.kind == pass::mend) {
      // The next chunk's team may be reading this exit, so a different one is left to `repair`.
      if (last || machine_.equals(exit(chunk))) {
        machine_.load(exit(chunk - 1));
        machine_.store(entry(chunk));
      } else if (team_.rank() == 0) {
        vyre::detail::relaxed::store(ctx_, &states().flags->unsettled, 1U);
      }
    } else if (keeps_states()) {
      machine_.store(exit(chunk));
    }
  }

  VYRE_HOST_DEVICE bool awaits_spill(std::uint32_t chunk) {
    const std::uint64_t first = std::uint64_t{chunk} * job_.cut.chunk_tiles;
    const std::uint64_t end = min(first + job_.cut.chunk_tiles, job_.book.tile_count);
    bool awaits = false;
    VYRE_ROLLED
    for (std::uint64_t tile = first + team_.rank(); tile < end; tile += team_.size()) {
      awaits = awaits || job_.book.awaits_spill(tile, job_.group);
    }
    return team_.any(awaits);
  }

  // Leg 0 is read without recording, and leg i is tile i - 1. One loop serves both so that the
  // reader is inlined once.
  VYRE_HOST_DEVICE void read(std::uint32_t chunk, bool active) {
    const chunking& cut = job_.cut;
    const std::uint32_t last_leg = is_probing() ? 0 : cut.chunk_tiles;
    const recording mode = job_.kind == pass::guess   ? recording::first
                           : job_.kind == pass::spill ? recording::spill
                                                      : recording::again;
    std::uint32_t bytes = job_.kind == pass::settle ? cut.settle_bytes : cut.chunk_bytes;
    std::uint64_t offset = 0;
    if (!is_probing()) {
      bytes = warms_up() ? cut.warm_up_bytes : 0;
      offset -= bytes;
    }
    VYRE_ROLLED
    for (std::uint32_t leg = 0; leg <= last_leg; ++leg) {
      if (leg == 1 && active && job_.kind == pass::guess && keeps_states()) {
        machine_.store(entry(chunk));
      }
      reader_.read({chunk, cut.chunk_bytes, offset, active}, bytes,
                   std::uint64_t{chunk} * cut.chunk_tiles + leg - 1,
                   leg == 0 ? recording::off : mode);
      offset += bytes;
      bytes = job_.book.tile_bytes;
    }
  }

  Context& ctx_;
  const job_type& job_;
  team_type& team_;
  machine_type& machine_;
  reader_type& reader_;
};

template <class Word>
struct walk_arguments {
  engine_data<Word> data;
  walk_job<Word> job;
  std::uint32_t staging_at;  ///< The engine's own shared memory comes first.
};

template <class Engine, unsigned RowBytes, bool InColumn>
struct walk_kernel {
  static constexpr unsigned max_block_threads = Engine::max_block_threads;
  /// Without this the compiler spills registers, to make room for blocks that would not fit anyway.
  static constexpr unsigned min_resident_blocks = 1;

  walk_arguments<typename Engine::word> arguments;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const auto& [data, job, staging_at] = arguments;
    handover_flags* flags = job.states.flags;
    std::uint32_t tasks = job.task_count();
    std::uint32_t task_chunks = 1;
    if (job.kind == pass::guess && flags != nullptr && ctx.global_thread() == 0) *flags = {};
    if (job.batch_bit != 0 && (job.book.totals->demoted & job.batch_bit) == 0) return;
    if (job.kind == pass::spill) {
      if (!job.book.awaits_spill()) return;
    } else if (job.kind != pass::guess && job.kind != pass::mend) {
      if (flags->unsettled == 0) return;
      if (job.kind != pass::settle) task_chunks = job.cut.span_chunks;
      if (job.kind == pass::probe) tasks = flags->distinct_probes;
      if (!flags->uses_transfers(job.cut)) {
        if (job.kind == pass::probe) return;
        tasks = 1;
        task_chunks = job.cut.chunk_count;
      }
    }
    // Separate objects: one that pointed into itself could not live in registers.
    using walker_type = walker<Engine, RowBytes, InColumn, Context>;
    typename walker_type::team_type team{ctx};
    typename walker_type::machine_type machine{ctx, team, data};
    typename walker_type::reader_type reader{ctx,
                                             team,
                                             machine,
                                             ctx.shared() + staging_at,
                                             job.text,
                                             job.edges.entry,
                                             job.boundaries,
                                             {job.book, job.group}};
    walker_type{ctx, job, team, machine, reader}.run(tasks, task_chunks);
  }
};

}  // namespace vyre::scan::detail
