// One rule's global search over one chunk of starts. It *enters* the chunk where the last match of
// the chunk before has ended. That is a guess at first: the first start of a record or a line if
// one is near, and otherwise what a short search before the chunk gives.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/perl/backtrack/backtracker.hpp>
#include <vyre/scan/detail/perl/dfa/dfa_walk.hpp>
#include <vyre/scan/detail/perl/prefilter/start_cursor.hpp>
#include <vyre/scan/detail/perl/results/end_marks.hpp>
#include <vyre/scan/detail/tables/rule_chunks.hpp>

namespace vyre::scan::detail::perl {

struct chunk_result {
  std::uint64_t entry;
  std::uint64_t exit;      ///< The start from which the search goes on, in this chunk's stead.
  std::uint64_t given_up;  ///< The start of the attempt that `stopped` it.
  std::uint32_t matches;
  outcome stopped;  ///< `failed` if nothing did.
};

/// One rule on one chunk.
struct chunk_task {
  std::uint64_t number;
  std::uint64_t rank;
  std::uint64_t chunk;
  std::uint64_t chunk_starts;
  const rule_code& rule;

  /// For an attempt from an entry that may be wrong. Each chunk within a long match would otherwise
  /// read all the rest of it.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t guessing_reach() const {
    return max(chunk_starts, std::uint64_t{1} << 16U);
  }
};

struct search_job : search_space {
  const attempt_dfa* dfas;  ///< By rule, or null.
  bool only_first;          ///< Of each subject.
  std::uint64_t rules;
  const rule_chunks* chunks;  ///< By rule, and one more.
  chunk_result* results;      ///< By rule, and then by chunk.
  /// By rule: whether backtracking has proved too slow, so that a bimachine takes it.
  std::uint32_t* is_hard;
  /// If these are wanted, each start is tried on its own and all its ends are marked.
  end_marks marks;
  std::uint64_t* work;  ///< The steps by rule, if they are counted.
  /// A chunk has the steps for this many starts before it passes any, since one match may be long.
  std::uint64_t starts_in_advance;

  [[nodiscard]] VYRE_HOST_DEVICE chunk_task task(std::uint64_t number) const {
    const std::uint64_t rank = vyre::detail::partition_point(
        0, rules - 1, [&](std::uint64_t each) { return chunks[each + 1].first_task <= number; });
    return {number, rank, number - chunks[rank].first_task, chunks[rank].chunk_starts,
            tables.rules[rank]};
  }
};

template <class Context>
class chunk_search {
 public:
  /// A search that `repeats` one which has ended well gets all the steps that it needs.
  VYRE_HOST_DEVICE chunk_search(const search_job& job, const chunk_task& task, span<offset> memory,
                                bool keeps_groups, bool repeats)
      : job_{job},
        task_{task},
        rule_{task.rule},
        keeps_groups_{keeps_groups},
        repeats_{repeats},
        machine_{job.tables, task.rule, memory, keeps_groups} {}

  /// The starts whose search gives the guess. The chunk's own begin at their end.
  [[nodiscard]] VYRE_HOST_DEVICE start_range approach_to(std::uint64_t chunk) const {
    const std::uint64_t first = chunk * task_.chunk_starts;
    const std::uint64_t end = min(first + task_.chunk_starts, job_.input.starts());
    if (chunk == 0 || first >= end || job_.marks.are_wanted())
      return {min(first, end), min(first, end)};
    const std::uint64_t too_far = min(end, first + longest_line);
    const start_cursor<Context> cursor{job_, task_.rank, {first - 1, too_far}};
    const record_view record = cursor.record;
    if (record.end_start() <= end) return {record.end_start(), record.end_start()};
    if (rule_.stays_in_a_line) {
      const std::uint64_t line = cursor.next_line();
      if (line != too_far) return {line, line};
    }
    return {max(first - min(first, warm_up_starts), record.first_start), first};
  }

  /// A warp collective, so that the lanes begin their attempts together. Calls
  /// `visit(index, record, start, found_match)` for each match from one of `starts`. It stops at an
  /// attempt that reads more than `reach` bytes, or takes too many steps.
  template <class Visit>
  VYRE_HOST_DEVICE chunk_result search(Context& ctx, start_range starts, offset reach,
                                       Visit visit) {
    chunk_result result{starts.from, starts.end, 0, 0, outcome::failed};
    start_cursor<Context> cursor{job_, task_.rank, starts};
    steps_ = 0;
    bool may_be_empty = true;
    VYRE_ROLLED
    for (bool is_searching = true;;) {
      is_searching = is_searching && cursor.find();
      if (!ctx.any(is_searching)) break;
      if (!is_searching) continue;
      const subject<Context> text = cursor.text(reach);
      found_match match{};
      outcome found = walk(text, may_be_empty, steps_left(cursor.next - starts.from), match);
      if (found == outcome::undecided) {
        found = backtrack(text, steps_left(cursor.next - starts.from), match, [&](offset end) {
          if (!job_.marks.are_wanted()) return may_be_empty || end != 0;
          job_.marks.row_of(rule_.id).set(ctx, cursor.next + static_cast<std::uint64_t>(end));
          return job_.only_first || rule_.tells_only_lines;
        });
      }
      if (found == outcome::failed) {
        cursor.next += may_be_empty ? cursor.doomed_starts(text) : 1;
      } else if (found != outcome::matched) {
        result = {starts.from, starts.end, cursor.next, 0, found};
        is_searching = false;
      } else if (job_.marks.are_wanted()) {
        cursor.next = job_.only_first ? cursor.record.end_start() : cursor.next_line();
      } else {
        visit(result.matches++, cursor.record, cursor.next, match);
        cursor.next = job_.only_first ? cursor.record.end_start()
                                      : cursor.next + static_cast<std::uint64_t>(match.size);
      }
      may_be_empty = found == outcome::failed || match.size != 0 || job_.only_first;
    }
    if (result.stopped == outcome::failed && !job_.marks.are_wanted()) result.exit = cursor.next;
    return result;
  }

  /// Of the last search.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t steps() const { return steps_; }

 private:
  static constexpr std::uint64_t warm_up_starts = 48;
  static constexpr std::uint64_t longest_line = 4096;  ///< That is looked for.

  VYRE_HOST_DEVICE outcome walk(const subject<Context>& text, bool may_be_empty,
                                std::uint32_t most_steps, found_match& match) {
    constexpr std::uint64_t letters_in_a_step = 4;
    if (job_.dfas == nullptr) return outcome::undecided;
    const attempt_dfa dfa = job_.dfas[task_.rank];
    if (dfa.transitions == nullptr) return outcome::undecided;
    dfa_walk<Context> walk{dfa, text, rule_.groups, machine_.lend_stack()};
    const outcome found = walk.run(may_be_empty, most_steps * letters_in_a_step);
    steps_ += 1 + walk.bytes_read() / letters_in_a_step;
    if (found == outcome::matched) match = walk.trace_back(keeps_groups_);
    return found;
  }

  template <class Takes>
  VYRE_HOST_DEVICE outcome backtrack(const subject<Context>& text, std::uint32_t most_steps,
                                     found_match& match, Takes takes) {
    const outcome found = machine_.attempt(text, {rule_.entry, rule_.exit}, most_steps, takes);
    steps_ += machine_.steps();
    if (found != outcome::failed) machine_.forget_failed_ends();
    match = machine_.found();
    return found;
  }

  // For the next attempt. A rule with a graph gets what a bimachine might take for the starts so
  // far.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t steps_left(std::uint64_t passed) const {
    constexpr std::uint64_t steps_for_any_start = 16;
    constexpr std::uint64_t most = regex::limits::backtracking_steps;
    if (repeats_) return UINT32_MAX / 2;
    if (!rule_.has_graph()) return most;
    const std::uint64_t earned =
        (steps_for_any_start + rule_.graph_size) * (passed + job_.starts_in_advance);
    return static_cast<std::uint32_t>(min(earned - min(steps_, earned), most));
  }

  const search_job& job_;
  const chunk_task& task_;
  const rule_code& rule_;
  bool keeps_groups_;
  bool repeats_;
  backtracker<Context> machine_;
  std::uint64_t steps_ = 0;
};

}  // namespace vyre::scan::detail::perl
