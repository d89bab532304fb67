// One rule's global search over one chunk of starts. It *enters* the chunk where the last match of
// the chunk before has ended. That is a guess at first: the first start of a record or a line if
// one is near, and otherwise what a short search before the chunk gives.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/perl/backtrack/backtracker.hpp>
#include <vyre/scan/detail/perl/prefilter/candidates.hpp>
#include <vyre/scan/detail/perl/results/end_marks.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>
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
  rule_code rule;

  /// For an attempt from an entry that may be wrong. Each chunk within a long match would otherwise
  /// read all the rest of it.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t guessing_reach() const {
    return max(chunk_starts, std::uint64_t{1} << 16U);
  }
};

struct search_job {
  code_tables tables;
  subjects input;
  bool only_first;  ///< Of each subject.
  std::uint64_t rules;
  const rule_chunks* chunks;  ///< By rule, and one more.
  chunk_result* results;      ///< By rule, and then by chunk.
  candidates filtered;
  /// By rule: whether backtracking has proved too slow, so that a bimachine takes it.
  std::uint32_t* is_hard;
  /// If these are wanted, each start is tried on its own and all its ends are marked.
  end_marks marks;
  std::uint64_t* work;  ///< The steps by rule, if they are counted.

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
  VYRE_HOST_DEVICE chunk_search(const search_job& job, const chunk_task& task, span<offset> memory,
                                bool keeps_groups)
      : job_{job},
        task_{task},
        rule_{task.rule},
        machine_{job.tables, task.rule, memory, keeps_groups} {}

  /// The starts whose search gives the guess. The chunk's own begin at their end.
  [[nodiscard]] VYRE_HOST_DEVICE start_range approach_to(std::uint64_t chunk) const {
    const std::uint64_t first = chunk * task_.chunk_starts;
    const std::uint64_t end = min(first + task_.chunk_starts, job_.input.starts());
    if (chunk == 0 || first >= end || job_.marks.are_wanted())
      return {min(first, end), min(first, end)};
    const record_view record = job_.input.holder_of(first - 1);
    if (record.end_start() <= end) return {record.end_start(), record.end_start()};
    if (rule_.stays_in_a_line) {
      const std::uint64_t too_far = min(end, first + longest_line);
      const std::uint64_t line = next_line(record, first - 1, too_far);
      if (line != too_far) return {line, line};
    }
    return {max(first - min(first, warm_up_starts), record.first_start), first};
  }

  /// Calls `visit(index, record, start, found_match)` for each match from one of `starts`. It stops
  /// at an attempt that reads more than `reach` bytes, or takes too many steps.
  template <class Visit>
  VYRE_HOST_DEVICE chunk_result search(Context& ctx, start_range starts, offset reach,
                                       Visit visit) {
    chunk_result result{starts.from, starts.from, 0, 0, outcome::failed};
    if (starts.from >= starts.end) return result;
    record_view record = job_.input.holder_of(starts.from);
    std::uint64_t& next = result.exit;
    std::uint64_t stretch_end = 0;
    steps_ = 0;
    VYRE_ROLLED
    for (bool may_be_empty = true; find_in_stretches(record, next, stretch_end, starts.end);) {
      const std::uint64_t start = next - record.first_start;
      const subject<Context> text{job_.tables, record.bytes, record.size, start, reach};
      const outcome found = machine_.run(
          text, {rule_.entry, rule_.exit}, steps_left(next - starts.from), [&](offset end) {
            if (!job_.marks.are_wanted()) return may_be_empty || end != 0;
            job_.marks.row_of(rule_.id).set(ctx, next + static_cast<std::uint64_t>(end));
            return job_.only_first || rule_.tells_only_lines;
          });
      steps_ += machine_.steps();
      if (found != outcome::failed) machine_.forget_failed_ends();
      if (found != outcome::failed && found != outcome::matched)
        return {starts.from, starts.end, next, 0, found};
      if (found == outcome::failed) {
        next += may_be_empty ? doomed_starts(text, starts.end - next) : 1;
      } else if (job_.marks.are_wanted()) {
        const std::uint64_t end = min(record.end_start(), starts.end);
        next = job_.only_first ? end : next_line(record, next, end);
      } else {
        visit(result.matches++, record, next, machine_.found());
        next = job_.only_first ? record.end_start()
                               : next + static_cast<std::uint64_t>(machine_.found().size);
      }
      may_be_empty = found == outcome::failed || machine_.found().size != 0 || job_.only_first;
    }
    return result;
  }

  /// Of the last search.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t steps() const { return steps_; }

 private:
  static constexpr std::uint64_t warm_up_starts = 48;
  static constexpr std::uint64_t longest_line = 4096;  ///< That is looked for.

  // The first start after `start` that follows a newline, or else `end`, which the record reaches.
  [[nodiscard]] VYRE_HOST_DEVICE static std::uint64_t next_line(const record_view& record,
                                                                std::uint64_t start,
                                                                std::uint64_t end) {
    std::uint64_t next = start + 1;
    VYRE_ROLLED
    while (next < end && record.bytes[next - 1 - record.first_start] != '\n') ++next;
    return next;
  }

  // For the next attempt. A rule with a graph gets what a bimachine might take for the starts so
  // far, and for some more, since one match may be long.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t steps_left(std::uint64_t passed) const {
    constexpr std::uint64_t steps_for_any_start = 16;
    constexpr std::uint64_t starts_in_advance = 1U << 14U;
    constexpr std::uint64_t most = regex::limits::backtracking_steps;
    if (!rule_.has_graph()) return most;
    const std::uint64_t earned =
        (steps_for_any_start + rule_.graph_size) * (passed + starts_in_advance);
    return static_cast<std::uint32_t>(min(earned - min(steps_, earned), most));
  }

  // As `find_candidate`, among the starts that the prefilter has left.
  VYRE_HOST_DEVICE bool find_in_stretches(record_view& record, std::uint64_t& next,
                                          std::uint64_t& stretch_end, std::uint64_t end) const {
    VYRE_ROLLED
    while (!find_candidate(record, next, stretch_end)) {
      if (next >= end) return false;
      const start_range ahead = job_.filtered.next(task_.rank, next, end);
      next = ahead.from;
      stretch_end = ahead.end;
      if (next < end && next > record.end_start()) record = job_.input.holder_of(next);
    }
    return true;
  }

  // Moves `next` to the first start before `end` that the rule could begin at, or else to `end`.
  // It never moves back.
  VYRE_HOST_DEVICE bool find_candidate(record_view& record, std::uint64_t& next,
                                       std::uint64_t end) const {
    VYRE_ROLLED
    for (; next < end; ++next) {
      if (next == record.end_start()) record = job_.input[record.number + 1];
      const std::uint64_t start = first_fit(record.bytes, next - record.first_start,
                                            min(end - record.first_start, record.size));
      next = record.first_start + start;
      if (next == end) return false;
      const subject<Context> text{job_.tables, record.bytes, record.size, start};
      if ((text.ways_on(rule_.start_guide, 0) & guide::goes_on) != 0 &&
          text.meets(rule_, rule_.start_condition, 0))
        return true;
    }
    return false;
  }

  // The first offset from `at` on whose two bytes the start guide allows, or else `end`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_fit(const std::uint8_t* bytes,
                                                         std::uint64_t at,
                                                         std::uint64_t end) const {
    const auto ways_of = [&](std::uint64_t index) -> std::uint32_t {
      return Context::load_readonly(job_.tables.guides + rule_.start_guide +
                                    Context::load_readonly(bytes + index));
    };
    VYRE_ROLLED
    for (std::uint32_t before = at == 0 ? guide::precedes : ways_of(at - 1); at < end; ++at) {
      const std::uint32_t here = ways_of(at);
      if ((before / guide::precedes & here & guide::goes_on) != 0) break;
      before = here;
    }
    return at;
  }

  // After a failed attempt, and with it.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t doomed_starts(const subject<Context>& text,
                                                             std::uint64_t most) const {
    if (rule_.leading_class == absent) return 1;
    most = min(most, static_cast<std::uint64_t>(text.horizon));
    std::uint64_t bytes = 0;
    for (offset length = 1; length != 0 && bytes < most; bytes += length)
      length = text.read(job_.tables.classes[rule_.leading_class], static_cast<offset>(bytes));
    return max(min(bytes, most), std::uint64_t{1});
  }

  const search_job& job_;
  const chunk_task& task_;
  const rule_code& rule_;
  backtracker<Context> machine_;
  std::uint64_t steps_ = 0;
};

}  // namespace vyre::scan::detail::perl
