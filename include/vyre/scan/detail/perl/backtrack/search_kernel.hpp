// The passes of a matcher over its chunks. A thread has a small stack of its own, and the chunks
// that need more are searched again with large ones from scratch memory. A rule that has a graph is
// given up as soon as one chunk finds it hard.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/perl/backtrack/match_output.hpp>

namespace vyre::scan::detail::perl {

enum class search_pass : std::uint32_t {
  guess,    ///< Counts each chunk's matches, from a guess at its entry.
  correct,  ///< Again from the exit before it, where that is another.
  in_turn,  ///< The same with one thread for each rule, for long matches, and searches that never
            ///< fall into step.
  write,    ///< Of the chunks whose stage is too small.
};

struct search_flags {
  std::uint32_t too_deep;
  std::uint32_t out_of_step;
  std::uint32_t has_hard_rules;
  std::uint64_t too_long;  ///< The complement of the first such task, or 0.
};

/// Notes where the entry of each chunk should have been.
struct check_chunk {
  search_job job;
  std::uint64_t* true_entries;
  search_flags* flags;
  /// A long match would otherwise take a round for each chunk that it covers.
  bool looks_for_long_matches;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t number) const {
    const chunk_task task = job.task(number);
    if (job.is_hard[task.rank] != 0)
      return vyre::detail::relaxed::store(ctx, &flags->has_hard_rules, 1U);
    const chunk_result& own = job.results[number];
    true_entries[number] = task.chunk == 0 ? 0 : job.results[number - 1].exit;
    if (true_entries[number] != own.entry || own.stopped == outcome::too_far)
      vyre::detail::relaxed::store(ctx, &flags->out_of_step, 1U);
    if (own.stopped == outcome::too_long)
      vyre::detail::relaxed::raise(ctx, &flags->too_long, ~number);
    if (looks_for_long_matches) enter_after_covering_match(task);
  }

 private:
  // Where all the chunks before it are right, this changes nothing.
  VYRE_HOST_DEVICE void enter_after_covering_match(const chunk_task& task) const {
    constexpr std::uint64_t most_chunks = 256;
    const std::uint64_t past_any_end =
        min((task.chunk + 2) * task.chunk_starts, job.input.starts());
    VYRE_ROLLED
    for (std::uint64_t back =
             min(min(task.guessing_reach() / task.chunk_starts, most_chunks), task.chunk);
         back > 1; --back) {
      const std::uint64_t exit = job.results[task.number - back].exit;
      if (exit < past_any_end) continue;
      true_entries[task.number] = exit;
      return;
    }
  }
};

struct search_kernel {
  static constexpr unsigned max_block_threads = 128;
  static constexpr unsigned min_resident_blocks = 8;
  static constexpr std::uint64_t own_words = 512;
  static_assert(own_words >= attempt_dfa::most_rule_slots + attempt_dfa::walk_words);

  match_output out;
  search_pass pass;
  const std::uint64_t* true_entries;
  search_flags* flags;
  offset* large_stacks;  ///< One for each warp. With them it takes only the chunks that need one.
  std::uint64_t stack_words;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const search_job& job = out.job;
    offset own_memory[own_words];
    const bool takes_rules = pass == search_pass::in_turn;
    const bool is_large = large_stacks != nullptr;
    const std::uint64_t worker_lanes = is_large || takes_rules ? Context::lanes : 1;
    const std::uint64_t worker = ctx.global_thread() / worker_lanes;
    const span<offset> memory = is_large ? span{large_stacks + worker * stack_words, stack_words}
                                         : span<offset>{own_memory, own_words};
    const std::uint64_t items = takes_rules ? job.rules : job.chunks[job.rules].first_task;
    const auto first_task = [&](std::uint64_t item) {
      return takes_rules ? job.chunks[item].first_task : item;
    };
    VYRE_ROLLED
    for (std::uint64_t item = worker; ctx.any(item < items);
         item += ctx.grid_threads() / worker_lanes) {
      const bool works = item < items && (worker_lanes == 1 || ctx.lane() == 0);
      std::uint64_t end = works ? first_task(item + 1) : 0;
      VYRE_ROLLED
      for (chunk_task task = job.task(works ? first_task(item) : 0); ctx.any(task.number < end);
           ++task.number, ++task.chunk) {
        if (task.number < end && is_given_up(ctx, task)) end = 0;
        const bool due = task.number < end && is_due(task);
        if (!ctx.any(due)) continue;
        const bool fits =
            run(ctx, task, due && task.rule.slots <= memory.size() ? memory : span<offset>{});
        if (!due || fits) continue;
        job.results[task.number].stopped = outcome::too_deep;
        vyre::detail::relaxed::store(ctx, &flags->too_deep, 1U);
        end = 0;
      }
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t entry_of(const chunk_task& task) const {
    if (pass == search_pass::write) return out.job.results[task.number].entry;
    if (pass == search_pass::correct) return true_entries[task.number];
    return task.chunk == 0 ? 0 : out.job.results[task.number - 1].exit;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_due(const chunk_task& task) const {
    const chunk_result& own = out.job.results[task.number];
    if (pass == search_pass::in_turn)
      return own.entry != entry_of(task) || own.stopped == outcome::too_far ||
             own.stopped == outcome::too_deep;
    if (large_stacks != nullptr) return own.stopped == outcome::too_deep;
    if (pass == search_pass::write) return !out.has_room(task, own.matches);
    return pass == search_pass::guess || own.entry != entry_of(task);
  }

  template <class Context>
  VYRE_HOST_DEVICE void give_up(Context& ctx, const chunk_task& task) const {
    vyre::detail::relaxed::store(ctx, out.job.is_hard + task.rank, 1U);
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool is_given_up(Context& ctx, const chunk_task& task) const {
    // One thread of a GPU is far slower than a bimachine.
    if (Context::lanes != 1 && pass == search_pass::in_turn && task.rule.has_graph() &&
        is_due(task))
      give_up(ctx, task);
    return vyre::detail::relaxed::load(ctx, out.job.is_hard + task.rank) != 0;
  }

  // A warp collective, in which a lane without memory only waits. Returns whether the stack was
  // enough. One loop serves the approach and the chunk, so that the machine is inlined once.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool run(Context& ctx, const chunk_task& task,
                                          span<offset> memory) const {
    chunk_search<Context> chunk{out.job, task, memory, out.has_groups, pass == search_pass::write};
    const offset reach = pass == search_pass::write || pass == search_pass::in_turn
                             ? subject<Context>::farthest
                             : static_cast<offset>(task.guessing_reach());
    bool approaches = pass == search_pass::guess;
    std::uint64_t end = 0;
    start_range starts{};
    if (!memory.empty()) {
      end = chunk.approach_to(task.chunk + 1).end;
      starts = approaches ? chunk.approach_to(task.chunk) : start_range{entry_of(task), end};
    }
    const auto take = [&](std::uint32_t index, const record_view& record, std::uint64_t start,
                          found_match found) {
      if (pass == search_pass::write) return out.write(task, index, record, start, found);
      if (!approaches) out.stage(task, index, start - starts.from, found);
    };
    VYRE_ROLLED
    for (;; approaches = false) {
      const chunk_result result = chunk.search(ctx, starts, reach, take);
      if (out.job.work != nullptr && !memory.empty())
        vyre::detail::relaxed::add(ctx, out.job.work + task.rank,
                                   chunk.steps() + result.exit - result.entry);
      starts = {result.exit, end};
      if (approaches) continue;
      if (memory.empty() || result.stopped == outcome::too_deep) return false;
      if (result.stopped == outcome::too_long && task.rule.has_graph()) give_up(ctx, task);
      out.job.results[task.number] = result;
      return true;
    }
  }
};

}  // namespace vyre::scan::detail::perl
