// Keeps the automata of searches on a backend, and launches kernels in which a thread takes a task.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/anchored/matchers.hpp>
#include <vyre/scan/detail/anchored/search.hpp>

namespace vyre::scan::detail::anchored {

// A job has
//   kind     its matchers', or `table` if it has none
//   stages   whether the device's hot words are worth a copy in shared memory
// and may have `shared_bytes_for_each_thread`.

template <class Job>
inline constexpr std::size_t thread_shared_bytes = 0;
template <class Job>
  requires requires { Job::shared_bytes_for_each_thread; }
inline constexpr std::size_t thread_shared_bytes<Job> = Job::shared_bytes_for_each_thread;

/// Calls `job(ctx, memory, task)` for each task. Whole warps make the calls, so a job must itself
/// pass over tasks beyond its last.
template <class Job>
struct task_kernel {
  static constexpr unsigned max_block_threads = 128;
  static constexpr unsigned min_resident_blocks = Job::kind == matcher_kind::table ? 8 : 1;

  Job job;
  std::uint64_t tasks;
  sparse_tables nfas;
  const std::uint32_t* words;
  std::uint32_t staged_words;
  std::uint32_t* scratch;
  std::uint32_t array_words;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    thread_memory memory{nfas, words, words, {nullptr, Context::lanes}, array_words, ctx.shared()};
    if constexpr (Job::kind == matcher_kind::set) {
      const std::uint64_t lanes_before = ctx.global_thread() - ctx.lane();
      memory.scratch.first =
          scratch + lanes_before * thread_memory::scratch_arrays * array_words + ctx.lane();
    } else if constexpr (Job::stages && Context::lanes > 1) {
      if (staged_words != 0) {
        auto* to = reinterpret_cast<vector16*>(ctx.shared());
        const auto* from = reinterpret_cast<const vector16*>(words);
        for (unsigned index = ctx.thread(); index < staged_words / 4;
             index += ctx.block_threads()) {
          to[index] = Context::load_readonly(from + index);
        }
        ctx.sync_block();
        memory.hot_words = reinterpret_cast<const std::uint32_t*>(to);
        memory.shared += staged_words * sizeof(std::uint32_t);
        // A call of its own, in which the compiler knows that the loads are from shared memory.
        return run(ctx, memory);
      }
    }
    run(ctx, memory);
  }

 private:
  // The cores of a CPU take neighbouring tasks, to keep off each other's cache lines. A GPU's
  // blocks take turns, since long tasks tend to be neighbours.
  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, const thread_memory& memory) const {
    const std::uint64_t share = Context::lanes == 1 ? ceil_div(tasks, ctx.blocks()) : 1;
    const std::uint64_t step = Context::lanes == 1 ? 1 : ctx.grid_threads();
    const std::uint64_t first = ctx.global_thread() * share;
    const std::uint64_t end = Context::lanes == 1 ? min(tasks, first + share) : tasks;
    for (std::uint64_t task = first; task - ctx.lane() < end; task += step) job(ctx, memory, task);
  }
};

template <class Backend>
class launcher {
 public:
  /// The first `hot_words` go to shared memory if they are few.
  launcher(const Backend& backend, anchored_tables tables, std::uint32_t hot_words)
      : backend_{backend}, tables_{std::move(tables)} {
    const std::size_t room = min(max_staged_bytes, backend.traits().max_shared_bytes / 2);
    if (Backend::lanes > 1 && hot_words * sizeof(std::uint32_t) <= room) {
      staged_words_ = round_up(hot_words, 4U);
    }
  }

  [[nodiscard]] const Backend& backend() const { return backend_; }

  /// Refuses a text, or a piece at `offset` in its stream, that searches cannot read.
  void check(text_span text, std::uint64_t offset = 0) const {
    backend_.require_reachable(text.data(), text.size(), "the text");
    if (text.size() < max_text_bytes - offset) return;
    throw error{errc::limit_exceeded, "the text",
                "starts and tokens need a text of under 2^40 bytes", "split it into several texts"};
  }

  template <class Job>
  void run(std::uint64_t tasks, const Job& job) {
    if (tasks == 0) return;
    constexpr bool uses_sets = Job::kind == matcher_kind::set;
    const std::uint32_t staged = Job::stages && !uses_sets ? staged_words_ : 0;
    launch_config grid = uses_sets ? set_grid(tasks) : table_grid(tasks, staged != 0);
    grid.shared_bytes = staged * sizeof(std::uint32_t) + grid.threads * thread_shared_bytes<Job>;
    backend_.launch(grid, task_kernel<Job>{job, tasks, tables_.nfas, tables_.words, staged,
                                           scratch_.data(), tables_.set_words});
  }

 private:
  static constexpr std::size_t max_staged_bytes = std::size_t{32} << 10U;
  static constexpr std::uint64_t max_scratch_words = std::uint64_t{32} << 20U;

  /// Blocks that copy the hot words are fewer, so that each copy serves more tasks.
  [[nodiscard]] launch_config table_grid(std::uint64_t tasks, bool stages) const {
    const unsigned threads = min(128U, backend_.traits().max_block_threads);
    const std::uint64_t most =
        std::uint64_t{stages ? 24U : 64U} * backend_.traits().multiprocessors;
    return {min(ceil_div(tasks, threads), most), threads};
  }

  /// As many warps as the scratch memory allows, which this makes ready.
  launch_config set_grid(std::uint64_t tasks) {
    const std::uint64_t warp_words =
        std::uint64_t{Backend::lanes} * thread_memory::scratch_arrays * tables_.set_words;
    const std::uint64_t warps =
        min(min(ceil_div(tasks, Backend::lanes), ceil_div(max_scratch_words, warp_words)),
            std::uint64_t{32} * backend_.traits().multiprocessors);
    if (scratch_.size() < warps * warp_words) {
      backend_.fill_bytes(vyre::detail::grow(backend_, scratch_, warps * warp_words), 0);
    }
    return {warps, Backend::lanes};
  }

  Backend backend_;
  anchored_tables tables_;
  buffer<std::uint32_t> scratch_;
  std::uint32_t staged_words_ = 0;
};

}  // namespace vyre::scan::detail::anchored
