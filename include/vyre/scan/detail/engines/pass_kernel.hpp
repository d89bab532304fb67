// The one kernel of an engine. Its passes over the text differ only in which chunks they read, and
// in where states come from and go to.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/engines/chunk_reader.hpp>
#include <vyre/scan/detail/engines/chunk_states.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/tables/engine_tables.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

// A run-time choice, because the inner loops are most of what a user's compiler spends its time on.
enum class pass {
  speculate,  ///< Each chunk, from the state that its warm-up gives.
  validate,   ///< The chunks whose entry is not the exit before them, from that exit.
  follow,     ///< The same in short runs of chunks, within which an exit may change.
  converge,   ///< The head of each segment, for each guess.
  enumerate,  ///< Each segment, for the guesses that converged on distinct states.
  rescan,     ///< Each segment, from the state that the transfers give.
  spill,      ///< The chunks with a tile that ran out of slots.
};

/// All that a pass needs, whatever its engine.
template <class Word>
struct pass_job {
  pass kind;
  std::uint32_t group;  ///< Counts from 1.
  text_view text;
  piece_edges<Word> edges;
  chunking chunked;
  chunk_states<Word> states;
  match_sink sink;
  boundary_map boundaries{};  ///< The group fills this in.

  /// For `enumerate`, an upper bound.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t task_count() const {
    if (kind == pass::converge || kind == pass::enumerate) {
      return chunked.transfer_count() * states.guess_count;
    }
    if (kind == pass::follow) return ceil_div(chunked.chunk_count, chunked.follow_chunks);
    return kind == pass::rescan ? chunked.segment_count : chunked.chunk_count;
  }
};

/// One team's share of a pass.
template <class Engine, unsigned RowBytes, bool InColumn, class Context>
class pass_runner {
 public:
  using job_type = pass_job<typename Engine::word>;

  using reader_type = chunk_reader<Engine, RowBytes, InColumn, Context>;
  using team_type = typename reader_type::team_type;
  using machine_type = typename reader_type::machine_type;

  VYRE_HOST_DEVICE pass_runner(Context& ctx, const job_type& job, team_type& team,
                               machine_type& machine, reader_type& reader)
      : ctx_{ctx}, job_{job}, team_{team}, machine_{machine}, reader_{reader} {}

  VYRE_HOST_DEVICE void run(std::uint32_t task_count, std::uint32_t task_chunks) {
    const auto stride = vyre::detail::task_stride::of<Engine::team_width>(ctx_);
    VYRE_ROLLED
    for (std::uint64_t first = stride.first; first < task_count; first += stride.step) {
      const bool has_task = first + stride.member < task_count;
      const std::uint32_t task =
          has_task ? task_at(static_cast<std::uint32_t>(first + stride.member)) : 0;
      std::uint32_t chunk = has_task ? begin_task(task) : job_.chunked.chunk_count;
      VYRE_ROLLED
      for (std::uint32_t done = 0; done < task_chunks; ++done, ++chunk) {
        const bool reads = chunk < job_.chunked.chunk_count && enter(chunk);
        if (cohort_any(reads)) read(chunk, reads);
        if (reads) leave(chunk, done + 1 == task_chunks);
      }
      if (has_task && is_enumerating())
        machine_.store(states().outcome(segment_of(task), guess_of(task)));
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
  [[nodiscard]] VYRE_HOST_DEVICE bool is_enumerating() const {
    return job_.kind == pass::converge || job_.kind == pass::enumerate;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_validating() const {
    return job_.kind == pass::validate || job_.kind == pass::follow;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool warms_up() const {
    return job_.kind == pass::speculate || !keeps_states();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t task_at(std::uint32_t index) const {
    return job_.kind == pass::enumerate ? states().queue[index] : index;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t segment_of(std::uint32_t task) const {
    return task % job_.chunked.transfer_count();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t guess_of(std::uint32_t task) const {
    return task / job_.chunked.transfer_count();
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
    if (is_enumerating()) {
      chunk = segment_of(task) * job_.chunked.segment_chunks;
      if (guess_of(task) > 0) addition = states().seeds + states().at(guess_of(task) - 1);
    } else if (job_.kind == pass::rescan) {
      chunk = task * job_.chunked.segment_chunks;
      if (task > 0) addition = states().segment_entries + states().at(task);
    } else if (job_.kind == pass::follow) {
      chunk = states().flags->first_changed() + task * job_.chunked.follow_chunks;
    }
    machine_.load(is_validating() && chunk > 0 ? exit(chunk - 1) : entry(chunk));
    if (addition != nullptr) machine_.add(addition);
    return chunk;
  }

  // Whether the chunk has to be read. If it has been read from this state before, its exit will do.
  VYRE_HOST_DEVICE bool enter(std::uint32_t chunk) {
    if (job_.kind == pass::speculate || job_.kind == pass::converge) return true;
    if (job_.kind == pass::spill) return awaits_spill(chunk);
    if (machine_.equals(entry(chunk))) {
      if (job_.kind != pass::validate) machine_.load(exit(chunk));
      return false;
    }
    if (job_.kind == pass::rescan) machine_.store(entry(chunk));
    return true;
  }

  VYRE_HOST_DEVICE void leave(std::uint32_t chunk, bool ends_task) {
    if (is_enumerating() || job_.kind == pass::spill) return;
    // The last pass to record a chunk reads it from its true state.
    const bool last = chunk + 1 == job_.chunked.chunk_count;
    if (last && job_.edges.exit != nullptr) machine_.store(job_.edges.exit);
    if (!is_validating()) {
      if (keeps_states()) machine_.store(exit(chunk));
      return;
    }
    // The next task's team may be reading this exit, so a different one is left to a later pass.
    // That reads the chunk again: states only grow, so the true one cannot be the old entry.
    if (!ends_task || last) {
      machine_.store(exit(chunk));
    } else if (!machine_.equals(exit(chunk))) {
      if (team_.rank() == 0) report_change(chunk);
      return;
    }
    machine_.load(exit(chunk - 1));
    machine_.store(entry(chunk));
    machine_.load(exit(chunk));
  }

  VYRE_HOST_DEVICE void report_change(std::uint32_t chunk) {
    chunk_flags& flags = *states().flags;
    if (job_.kind == pass::validate && job_.chunked.is_followed()) {
      vyre::detail::relaxed::raise(ctx_, &flags.changed, ~chunk);
    } else {
      vyre::detail::relaxed::store(ctx_, &flags.mispredicted, 1U);
    }
  }

  VYRE_HOST_DEVICE bool awaits_spill(std::uint32_t chunk) {
    const std::uint64_t first = std::uint64_t{chunk} * job_.chunked.chunk_tiles;
    const std::uint64_t end = min(first + job_.chunked.chunk_tiles, job_.sink.tile_count);
    bool awaits = false;
    VYRE_ROLLED
    for (std::uint64_t tile = first + team_.rank(); tile < end; tile += team_.size()) {
      awaits = awaits || job_.sink.awaits_spill(tile, job_.group);
    }
    return team_.any(awaits);
  }

  // Leg 0 is read without recording, and leg i is tile i - 1. One loop serves both so that the
  // reader is inlined once.
  VYRE_HOST_DEVICE void read(std::uint32_t chunk, bool active) {
    const chunking& chunked = job_.chunked;
    const std::uint32_t last_leg = is_enumerating() ? 0 : chunked.chunk_tiles;
    const recording mode = job_.kind == pass::speculate ? recording::first
                           : job_.kind == pass::spill   ? recording::spill
                                                        : recording::again;
    std::uint32_t bytes =
        job_.kind == pass::converge ? chunked.converge_bytes : chunked.chunk_bytes;
    std::uint64_t offset = 0;
    if (!is_enumerating()) {
      bytes = warms_up() ? chunked.warm_up_bytes : 0;
      offset -= bytes;
    }
    if (active && team_.rank() == 0) {
      const std::uint64_t left = job_.text.to - std::uint64_t{chunk} * chunked.chunk_bytes;
      job_.sink.work.add_to_group(
          ctx_, job_.group - job_.sink.first_engine_group,
          min(bytes + std::uint64_t{last_leg} * job_.sink.tile_bytes, left - offset));
    }
    VYRE_ROLLED
    for (std::uint32_t leg = 0; leg <= last_leg; ++leg) {
      if (leg == 1 && active && job_.kind == pass::speculate && keeps_states()) {
        machine_.store(entry(chunk));
      }
      reader_.read({chunk, chunked.chunk_bytes, offset, active}, bytes,
                   std::uint64_t{chunk} * chunked.chunk_tiles + leg - 1,
                   leg == 0 ? recording::off : mode);
      offset += bytes;
      bytes = job_.sink.tile_bytes;
    }
  }

  Context& ctx_;
  const job_type& job_;
  team_type& team_;
  machine_type& machine_;
  reader_type& reader_;
};

template <class Word>
struct pass_arguments {
  engine_data<Word> data;
  pass_job<Word> job;
  std::uint32_t staging_at;  ///< The engine's own shared memory comes first.
};

template <class Engine, unsigned RowBytes, bool InColumn>
struct pass_kernel {
  static constexpr unsigned max_block_threads = Engine::max_block_threads;
  /// Without this the compiler spills registers, to make room for blocks that would not fit anyway.
  static constexpr unsigned min_resident_blocks = 1;

  pass_arguments<typename Engine::word> arguments;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const auto& [data, job, staging_at] = arguments;
    chunk_flags* flags = job.states.flags;
    std::uint32_t tasks = job.task_count();
    std::uint32_t task_chunks = 1;
    if (job.kind == pass::speculate && flags != nullptr && ctx.global_thread() == 0) *flags = {};
    if (job.kind == pass::spill) {
      if (!job.sink.awaits_spill()) return;
    } else if (job.kind == pass::follow) {
      if (flags->changed == 0) return;
      task_chunks = job.chunked.follow_chunks;
      tasks = ceil_div(job.chunked.chunk_count - flags->first_changed(), task_chunks);
    } else if (job.kind != pass::speculate && job.kind != pass::validate) {
      if (flags->mispredicted == 0) return;
      if (job.kind != pass::converge) task_chunks = job.chunked.segment_chunks;
      if (job.kind == pass::enumerate) tasks = flags->distinct_guesses;
      if (!flags->uses_transfers(job.chunked)) {
        if (job.kind == pass::enumerate) return;
        if (ctx.global_thread() == 0) job.sink.work.add_serial(ctx, job.text.to - job.text.from);
        tasks = 1;
        task_chunks = job.chunked.chunk_count;
      }
    }
    // Separate objects: one that pointed into itself could not live in registers.
    using pass_runner_type = pass_runner<Engine, RowBytes, InColumn, Context>;
    typename pass_runner_type::team_type team{ctx};
    typename pass_runner_type::machine_type machine{ctx, team, data};
    typename pass_runner_type::reader_type reader{ctx,
                                                  team,
                                                  machine,
                                                  ctx.shared() + staging_at,
                                                  job.text,
                                                  job.edges.entry,
                                                  job.boundaries,
                                                  {job.sink, job.group}};
    pass_runner_type{ctx, job, team, machine, reader}.run(tasks, task_chunks);
  }
};

}  // namespace vyre::scan::detail
