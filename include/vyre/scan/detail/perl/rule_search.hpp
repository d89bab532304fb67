// Each rule's matches, as a list of its own. It counts each chunk's until every chunk enters where
// the one before it ends, and then writes them. A bimachine takes each rule that proves hard.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/perl/bimachine.hpp>
#include <vyre/scan/detail/perl/prefilter.hpp>
#include <vyre/scan/detail/perl/search_kernel.hpp>
#include <vyre/scan/options.hpp>

namespace vyre::scan::detail::perl {

struct matches_of_task {
  const chunk_result* results;
  std::uint64_t chunks;
  const std::uint64_t* hard_matches;  ///< By rule, or null. They count as its first chunk's.

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t task) const {
    const bool adds_hard = hard_matches != nullptr && task % chunks == 0;
    return results[task].matches + (adds_hard ? hard_matches[task / chunks] : 0);
  }
};

struct first_of_rule {
  const std::uint64_t* by_task;
  std::uint64_t chunks;
  std::uint64_t* by_rule;

  VYRE_HOST_DEVICE void operator()(std::uint64_t rule) const {
    by_rule[rule] = by_task[rule * chunks];
  }
};

struct add_steps {
  std::uint64_t* counter;
  std::uint64_t steps;

  VYRE_HOST_DEVICE void operator()(std::uint64_t /*index*/) const { *counter += steps; }
};

/// What is kept of the matches while they are counted.
enum class kept : std::uint8_t { nothing, spans, groups };

/// With room for `groups`, if there are any to be had.
template <class Backend>
match_table make_table(const Backend& backend, std::uint64_t matches, bool in_column,
                       std::optional<std::uint64_t> groups) {
  match_table table;
  table.spans = allocate_list<match_span>(backend, matches, "matcher");
  if (in_column) table.records = buffer<std::uint32_t>{backend, matches};
  if (!groups) return table;
  table.group_offsets = buffer<std::uint64_t>{backend, matches + 1};
  backend.fill_bytes(table.group_offsets.view().first(1), 0);
  table.groups = buffer<group_span>{backend, *groups};
  return table;
}

template <class Backend, class Policy>
class rule_search {
 public:
  rule_search(const Backend& backend, const program& parsed, const compiled_code& code,
              const options& choices)
      : backend_{backend},
        code_{code},
        choices_{choices},
        prefilter_{backend, parsed, code, choices.filter},
        flags_{backend, 1},
        device_firsts_{backend, code.rules.size() + 1},
        is_hard_{backend, code.rules.size()} {}

  /// Returns the number of matches. The other members then speak of those.
  std::uint64_t count(const subjects& input, kept wanted, bool only_first = false) {
    begin(input, 0, code_.rules.size(), only_first);
    const std::uint64_t stage_words = wanted == kept::nothing ? 0 : affordable_stage_words();
    out_ = {job_, wanted == kept::groups,
            vyre::detail::grow(backend_, stages_, stage_words * tasks()).data(), stage_words};
    firsts_.assign(rules() + 1, 0);
    if (tasks() == 0) return 0;
    std::vector<std::uint64_t> hard_matches;
    for (const std::uint64_t rank : backtrack()) {
      bimachine<Backend, Policy> machine = bimachine_for(rank);
      hard_matches.resize(rules());
      hard_matches[rank] = machine.count(only_first);
      if (wanted != kept::nothing && hard_matches[rank] != 0)
        bimachines_.emplace(rank, std::move(machine));
    }
    const buffer<std::uint64_t> on_device = to_device(backend_, hard_matches);
    const matches_of_task counts{job_.results, job_.chunks,
                                 on_device.empty() ? nullptr : on_device.data()};
    first_matches_ = sum_up<Policy>(backend_, tasks(), counts).before;
    for_each_index<Policy>(
        backend_, rules() + 1,
        first_of_rule{first_matches_.data(), job_.chunks, device_firsts_.data()});
    firsts_ = to_host(backend_, device_firsts_);
    return firsts_.back();
  }

  /// Marks every end of the rules from `first` to `end`. With `only_first`, at least one in each
  /// subject that has any. An input's calls begin with the first rule.
  void mark_ends(const subjects& input, std::uint64_t first, std::uint64_t end,
                 const end_marks& marks, bool only_first, const piece& place) {
    begin(input, first, end, only_first);
    job_.marks = marks;
    out_ = {job_, false, nullptr, 0};
    for (const std::uint64_t rank : backtrack(place)) {
      const bool has_state = place.has_state(first + rank);
      bimachine_for(rank).mark_ends(
          marks, has_state ? place.reported : start_range{0, input.starts()},
          has_state ? place.edges_of(first + rank) : piece_edges<std::uint64_t>{});
    }
  }

  /// For the messages about later blocks.
  void count_offsets_from(std::uint64_t first) { first_offset_ = first; }

  void count_work() {
    work_ = vyre::detail::filled<std::uint64_t>(backend_, code_.rules.size(), 0);
  }

  /// The steps of each rule since the last such call, or nothing if they are not counted.
  std::vector<std::uint64_t> take_work() {
    std::vector<std::uint64_t> steps = to_host(backend_, work_);
    backend_.fill_bytes(work_.view(), 0);
    return steps;
  }

  /// Where each rule's matches begin, and then their number.
  [[nodiscard]] const std::vector<std::uint64_t>& firsts() const { return firsts_; }
  [[nodiscard]] span<const std::uint64_t> device_firsts() const { return device_firsts_.view(); }

  [[nodiscard]] bool several_rules_match() const {
    for (const std::uint64_t first : firsts_) {
      if (first != 0) return first != firsts_.back();
    }
    return false;
  }

  /// Rule after rule.
  match_table write() {
    std::vector<std::uint64_t> first_groups{0};
    for (std::uint64_t rule = 0; rule < rules(); ++rule) {
      first_groups.push_back(first_groups.back() +
                             (firsts_[rule + 1] - firsts_[rule]) * code_.rules[rule].groups);
    }
    match_table table =
        make_table(backend_, firsts_.back(), job_.input.column.exists(),
                   out_.has_groups ? std::optional{first_groups.back()} : std::nullopt);
    if (table.spans.empty()) return table;
    const buffer<std::uint64_t> on_device = to_device(backend_, first_groups);
    out_.first_matches = first_matches_.data();
    out_.first_groups = on_device.data();
    out_.table = table_arrays::of(table);
    for_each_index<Policy>(backend_, tasks(), out_);
    run(search_pass::write);
    for (auto& [rank, machine] : bimachines_)
      machine.write(out_.table, firsts_[rank], first_groups[rank]);
    bimachines_.clear();
    return table;
  }

 private:
  static constexpr std::uint64_t least_tasks = 1U << 16U;
  static constexpr std::uint64_t least_chunk_starts = 256;
  static constexpr std::uint64_t most_chunk_starts = 1U << 28U;
  /// A long match puts each chunk that it covers out of step, one round after another.
  static constexpr unsigned parallel_rounds = 8;
  /// For a start: a few passes, each of a few steps.
  static constexpr std::uint64_t bimachine_steps = 16;
  static constexpr std::uint64_t most_stage_words = 1U << 30U;
  static constexpr std::uint64_t large_stack_words = 1U << 24U;

  [[nodiscard]] std::uint64_t rules() const { return rules_; }
  [[nodiscard]] std::uint64_t tasks() const { return rules() * job_.chunks; }

  // Enough tasks to even out the threads' work, and no more, since each has its memory.
  void begin(const subjects& input, std::uint64_t first, std::uint64_t end, bool only_first) {
    first_rule_ = first;
    rules_ = end - first;
    bimachines_.clear();
    if (first == 0) filtered_ = prefilter_.find(input);
    const std::uint64_t threads = resident_threads(backend_);
    // A CPU's few threads must each have a part of the dearest rule.
    const std::uint64_t chunks_for_each =
        min(8 * threads, ceil_div(max(8 * threads, least_tasks), rules()));
    const std::uint64_t wanted = max(ceil_div(input.starts(), chunks_for_each), least_chunk_starts);
    const std::uint64_t size =
        min(choices_.chunk_bytes != 0 ? choices_.chunk_bytes : wanted, most_chunk_starts);
    const std::uint64_t chunks = ceil_div(input.starts(), size);
    vyre::detail::grow(backend_, true_entries_, rules() * chunks);
    vyre::detail::grow(backend_, results_, rules() * chunks);
    job_ = {code_.tables,
            input,
            only_first,
            size,
            chunks,
            results_.data(),
            filtered_.from_rule(first),
            is_hard_.data(),
            {},
            work_.empty() ? nullptr : work_.data() + first};
    job_.tables.rules += first;
  }

  // Returns the rules that it gave up, whose chunks then have no matches.
  std::vector<std::uint64_t> backtrack(const piece& place = {}) {
    backend_.fill_bytes(is_hard_.view(), 0);
    for (std::uint64_t rule = first_rule_; rule < first_rule_ + rules(); ++rule) {
      if (place.has_state(rule) ||
          (choices_.engine == engine::lazy_dfa && code_.rules[rule].has_graph()))
        backend_.fill_bytes(is_hard_.view().subspan(rule - first_rule_, 1), 1);
    }
    search_flags flags = run(search_pass::guess);
    for (unsigned round = 0; flags.out_of_step != 0; ++round)
      flags = run(round < parallel_rounds ? search_pass::correct : search_pass::in_turn);
    if (flags.too_long != 0) refuse(~flags.too_long);
    std::vector<std::uint64_t> hard;
    if (flags.has_hard_rules == 0) return hard;
    const std::vector<std::uint32_t> is_hard = to_host(backend_, is_hard_);
    for (std::uint64_t rank = 0; rank < rules(); ++rank) {
      if (is_hard[rank] == 0) continue;
      hard.push_back(rank);
      backend_.fill_bytes(results_.view().subspan(rank * job_.chunks, job_.chunks), 0);
    }
    return hard;
  }

  bimachine<Backend, Policy> bimachine_for(std::uint64_t rank) {
    const std::uint64_t rule = first_rule_ + rank;
    if (!graphs_.contains(rule))
      graphs_.emplace(rule, write_graph(code_, rule, uploader::to(backend_)));
    if (job_.work != nullptr) {
      for_each_index<Policy>(backend_, 1,
                             add_steps{job_.work + rank, bimachine_steps * job_.input.starts()});
    }
    return {backend_,   code_.tables,        code_.rules[rule], graphs_.at(rule).graph,
            job_.input, choices_.chunk_bytes};
  }

  // For each task. All of them together take a match for every three bytes, if the budget allows.
  [[nodiscard]] std::uint64_t affordable_stage_words() const {
    const std::uint64_t spare = (backend_.budget() - backend_.bytes_in_use()) / 4 / sizeof(offset);
    const std::uint64_t words = min(min(job_.input.starts() / 3 * 2, most_stage_words),
                                    max(spare, std::uint64_t{stages_.size()}));
    return words / max(tasks(), std::uint64_t{1});
  }

  search_flags run(search_pass pass) {
    search_kernel kernel{out_,
                         pass,
                         rules(),
                         true_entries_.data(),
                         flags_.data(),
                         nullptr,
                         search_kernel::own_words};
    const unsigned threads = block_threads<Policy>(backend_, kernel.max_block_threads);
    launch_config grid{min(ceil_div(tasks(), threads), std::uint64_t{1} << 20U), threads};
    for (buffer<offset> stacks;;) {
      backend_.fill_bytes(flags_.view(), 0);
      backend_.launch(grid, kernel);
      if (vyre::detail::read_element(backend_, flags_.data()).too_deep == 0) break;
      // A step leaves at most one frame, so the limit on steps ends this.
      kernel.stack_words *= 8;
      grid = {min(ceil_div(large_stack_words, kernel.stack_words), tasks()), Backend::lanes};
      kernel.large_stacks =
          vyre::detail::grow(backend_, stacks, grid.blocks * kernel.stack_words).data();
    }
    if (pass == search_pass::write) return {};
    for_each_index<Policy>(backend_, tasks(),
                           check_chunk{job_, true_entries_.data(), flags_.data()});
    return vyre::detail::read_element(backend_, flags_.data());
  }

  [[noreturn]] void refuse(std::uint64_t task) const {
    const std::uint64_t start = vyre::detail::read_element(backend_, job_.results + task).given_up;
    buffer<record_view> holder{backend_, 1};
    for_each_index<Policy>(backend_, 1, find_holder{job_.input, start, holder.data()});
    const record_view record = vyre::detail::read_element(backend_, holder.data());
    refuse_backtracking(
        code_.sources[first_rule_ + task / job_.chunks].name,
        job_.input.column.exists() ? std::optional{record.number} : std::nullopt,
        (job_.input.column.exists() ? 0 : first_offset_) + start - record.first_start);
  }

  Backend backend_;
  const compiled_code& code_;
  options choices_;
  prefilter<Backend, Policy> prefilter_;
  candidates filtered_;
  std::uint64_t first_rule_ = 0;  // Ranks count from here.
  std::uint64_t rules_ = 0;
  std::uint64_t first_offset_ = 0;
  search_job job_{};
  match_output out_{};
  buffer<offset> stages_;
  buffer<search_flags> flags_;
  buffer<chunk_result> results_;
  buffer<std::uint64_t> true_entries_;
  buffer<std::uint64_t> first_matches_;  // By task.
  buffer<std::uint64_t> device_firsts_;
  std::vector<std::uint64_t> firsts_;
  buffer<std::uint32_t> is_hard_;
  buffer<std::uint64_t> work_;
  std::map<std::uint64_t, compiled_graph> graphs_;  // By rule.
  std::map<std::uint64_t, bimachine<Backend, Policy>> bimachines_;
};

}  // namespace vyre::scan::detail::perl
