// The launches of the backtracker over some rules. It searches each chunk until every one enters
// where the one before it ends, and gives up the rules that prove hard.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/perl/backtrack/search_kernel.hpp>

namespace vyre::scan::detail::perl {

struct matches_of_task {
  search_job job;
  const std::uint64_t* hard_matches;  ///< By rule, or null. They count as its first chunk's.

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t number) const {
    if (hard_matches == nullptr) return job.results[number].matches;
    const chunk_task task = job.task(number);
    return job.results[number].matches + (task.chunk == 0 ? hard_matches[task.rank] : 0);
  }
};

struct first_of_rule {
  const std::uint64_t* by_task;
  const rule_chunks* chunks;
  std::uint64_t* by_rule;

  VYRE_HOST_DEVICE void operator()(std::uint64_t rank) const {
    by_rule[rank] = by_task[chunks[rank].first_task];
  }
};

/// What is kept of the matches while they are counted.
enum class kept : std::uint8_t { nothing, spans, groups };

/// A run of a list's rules. Ranks count from its first.
struct search_request {
  subjects input;
  std::uint64_t first_rule;
  std::span<const std::uint64_t> attempts;  ///< A guess for each rule.
  candidates filtered;
  bool only_first;
  kept wanted = kept::nothing;
  const attempt_dfa* dfas = nullptr;  ///< By rank. They know nothing of marks.
  end_marks marks{};
  std::uint64_t* work = nullptr;
  std::uint64_t first_offset = 0;  ///< What an error calls a block's first byte.
};

template <class Backend, class Policy>
class backtracking {
 public:
  backtracking(const Backend& backend, const compiled_code& code, std::uint64_t forced_chunk_starts)
      : backend_{backend},
        code_{code},
        forced_chunk_starts_{forced_chunk_starts},
        flags_{backend, 1},
        device_chunks_{backend, code.rules.size() + 1},
        is_hard_{backend, code.rules.size()} {}

  /// Returns the ranks that it gave up, among them those in `spared`. They then have no matches.
  std::vector<std::uint64_t> search(const search_request& request,
                                    std::span<const std::uint64_t> spared) {
    lay_out(request);
    if (tasks() == 0) return {};
    backend_.fill_bytes(is_hard_.view(), 0);
    for (const std::uint64_t rank : spared)
      backend_.fill_bytes(is_hard_.view().subspan(rank, 1), 1);
    run(search_pass::guess);
    search_flags flags = check(false);
    for (unsigned round = 0; flags.out_of_step != 0; ++round) {
      run(round < parallel_rounds ? search_pass::correct : search_pass::in_turn);
      flags = check(true);
    }
    if (flags.too_long != 0) refuse(request, ~flags.too_long);
    std::vector<std::uint64_t> hard;
    if (flags.has_hard_rules == 0) return hard;
    const std::vector<std::uint32_t> is_hard = to_host(backend_, is_hard_);
    for (std::uint64_t rank = 0; rank < out_.job.rules; ++rank) {
      if (is_hard[rank] == 0) continue;
      hard.push_back(rank);
      backend_.fill_bytes(
          results_.view().first(chunks_[rank + 1].first_task).subspan(chunks_[rank].first_task), 0);
    }
    return hard;
  }

  /// Writes where each rule's matches begin, and then their number. `hard_matches` is on the
  /// device, by rule, or else null.
  void place_matches(const std::uint64_t* hard_matches, span<std::uint64_t> firsts) {
    if (tasks() == 0) return backend_.fill_bytes(firsts, 0);
    first_matches_ =
        sum_up<Policy>(backend_, tasks(), matches_of_task{out_.job, hard_matches}).before;
    for_each_index<Policy>(backend_, firsts.size(),
                           first_of_rule{first_matches_.data(), out_.job.chunks, firsts.data()});
  }

  /// `first_groups` is on the device, by rule.
  void write(const table_arrays& table, const std::uint64_t* first_groups) {
    out_.first_matches = first_matches_.data();
    out_.first_groups = first_groups;
    out_.table = table;
    for_each_index<Policy>(backend_, tasks() * Backend::lanes, out_);
    run(search_pass::write);
  }

 private:
  /// A search that is out of step may take a few chunks to fall into it.
  static constexpr unsigned parallel_rounds = 12;
  static constexpr std::uint64_t most_stage_pairs = 1U << 29U;
  /// Between these, a chunk may waste about the time that a bimachine would take for the text.
  static constexpr std::uint64_t least_starts_in_advance = 1U << 10U;
  static constexpr std::uint64_t most_starts_in_advance = 1U << 14U;
  static constexpr std::uint64_t large_stack_words = 1U << 24U;

  [[nodiscard]] std::uint64_t tasks() const { return chunks_.back().first_task; }

  void lay_out(const search_request& request) {
    const std::uint64_t starts = request.input.starts();
    chunks_ =
        divide_starts(request.attempts, starts, resident_threads(backend_), forced_chunk_starts_);
    backend_.copy_to_device(span<const rule_chunks>{chunks_},
                            device_chunks_.view().first(chunks_.size()));
    vyre::detail::grow(backend_, true_entries_, tasks());
    vyre::detail::grow(backend_, results_, tasks());
    const std::uint64_t stage_pairs =
        request.wanted == kept::nothing ? 0 : affordable_stage_pairs(starts);
    out_ = {{{code_.tables, request.input, request.filtered},
             request.dfas,
             request.only_first,
             request.attempts.size(),
             device_chunks_.data(),
             results_.data(),
             is_hard_.data(),
             request.marks,
             request.work,
             std::clamp(starts / resident_threads(backend_), least_starts_in_advance,
                        most_starts_in_advance)},
            request.wanted == kept::groups,
            vyre::detail::grow(backend_, stages_, stage_pairs * tasks()).data(),
            stage_pairs};
    out_.job.tables.rules += request.first_rule;
  }

  // For each task. All of them together take a match for every three bytes, if the budget allows.
  [[nodiscard]] std::uint64_t affordable_stage_pairs(std::uint64_t starts) const {
    const std::uint64_t spare =
        (backend_.budget() - backend_.bytes_in_use()) / 4 / sizeof(offset_pair);
    const std::uint64_t pairs =
        min(min(starts / 3, most_stage_pairs), max(spare, std::uint64_t{stages_.size()}));
    return pairs / max(tasks(), std::uint64_t{1});
  }

  void run(search_pass pass) {
    search_kernel kernel{out_,          pass,    true_entries_.data(),
                         flags_.data(), nullptr, search_kernel::own_words};
    const unsigned threads = block_threads<Policy>(backend_, kernel.max_block_threads);
    launch_config grid{min(ceil_div(tasks(), threads), std::uint64_t{1} << 20U), threads};
    for (buffer<offset> stacks;;) {
      backend_.fill_bytes(flags_.view(), 0);
      backend_.launch(grid, kernel);
      if (vyre::detail::read_element(backend_, flags_.data()).too_deep == 0) return;
      // A step leaves at most one frame, so the limit on steps ends this.
      kernel.stack_words *= 8;
      grid = {min(ceil_div(large_stack_words, kernel.stack_words), tasks()), Backend::lanes};
      kernel.large_stacks =
          vyre::detail::grow(backend_, stacks, grid.blocks * kernel.stack_words).data();
    }
  }

  search_flags check(bool looks_for_long_matches) {
    for_each_index<Policy>(
        backend_, tasks(),
        check_chunk{out_.job, true_entries_.data(), flags_.data(), looks_for_long_matches});
    return vyre::detail::read_element(backend_, flags_.data());
  }

  [[noreturn]] void refuse(const search_request& request, std::uint64_t task) const {
    const std::uint64_t start =
        vyre::detail::read_element(backend_, results_.data() + task).given_up;
    buffer<record_view> holder{backend_, 1};
    for_each_index<Policy>(backend_, 1, find_holder{request.input, start, holder.data()});
    const record_view record = vyre::detail::read_element(backend_, holder.data());
    const auto next_rule = std::ranges::upper_bound(chunks_, task, {}, &rule_chunks::first_task);
    const std::string& name =
        code_.sources[request.first_rule + (next_rule - chunks_.begin()) - 1].name;
    if (request.input.column.exists())
      refuse_backtracking(name, record.number, start - record.first_start);
    refuse_backtracking(name, std::nullopt, request.first_offset + start);
  }

  Backend backend_;
  const compiled_code& code_;
  std::uint64_t forced_chunk_starts_;
  std::vector<rule_chunks> chunks_;
  match_output out_{};
  buffer<search_flags> flags_;
  buffer<rule_chunks> device_chunks_;
  buffer<std::uint32_t> is_hard_;
  // By task.
  buffer<offset_pair> stages_;
  buffer<chunk_result> results_;
  buffer<std::uint64_t> true_entries_;
  buffer<std::uint64_t> first_matches_;
};

}  // namespace vyre::scan::detail::perl
