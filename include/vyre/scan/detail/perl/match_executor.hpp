// The launches of a matcher: count each chunk's matches until every chunk enters where the one
// before it ends, write them, and merge the rules' lists.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
#include <vyre/scan/detail/perl/merge_rules.hpp>
#include <vyre/scan/detail/perl/search_kernel.hpp>
#include <vyre/scan/detail/records/column_index.hpp>

namespace vyre::scan::detail::perl {

template <class Backend, class Policy>
class device_match_executor;

class match_executor : public abstract_executor<executor_kind::matches, device_match_executor> {
 public:
  virtual match_table find(text_span text, bool with_groups) = 0;
  virtual match_table find(const column& records, bool with_groups) = 0;
  virtual std::uint64_t count(text_span text) = 0;
  virtual std::uint64_t count(const column& records) = 0;
};

/// A device-side loop: `sums[i]` gets the sum of the values before i, for i up to their number.
template <class Value>
struct running_sums {
  static constexpr unsigned max_block_threads = 256;

  Value value_of;
  vyre::detail::prefix_sum sum;
  std::uint64_t* sums;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    if (step == 0) {
      sum.reduce(ctx, value_of);
      return true;
    }
    const std::uint64_t total = sum.distribute(
        ctx, value_of, [&](std::uint64_t index, std::uint64_t before) { sums[index] = before; });
    if (ctx.global_thread() + 1 == ctx.grid_threads()) sums[sum.items] = total;
    return false;
  }
};

struct matches_of_task {
  const chunk_result* results;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t task) const {
    return results[task].matches;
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

template <class Backend, class Policy>
class device_match_executor final : public match_executor {
 public:
  device_match_executor(const Backend& backend, const program& rules, const options& choices)
      : backend_{backend},
        code_{write_code(rules, uploader::to(backend))},
        forced_chunk_bytes_{choices.chunk_bytes},
        columns_{backend},
        flags_{backend, 1},
        rule_firsts_{backend, code_.rules.size() + 1},
        block_sums_{backend, std::uint64_t{4} * backend.traits().multiprocessors} {}

  match_table find(text_span text, bool with_groups) override {
    return write(settle(subjects_of(text)), with_groups);
  }
  match_table find(const column& records, bool with_groups) override {
    return write(settle(subjects_of(records)), with_groups);
  }
  std::uint64_t count(text_span text) override { return settle(subjects_of(text)).firsts.back(); }
  std::uint64_t count(const column& records) override {
    return settle(subjects_of(records)).firsts.back();
  }

 private:
  static constexpr std::uint64_t least_chunk_starts = 256;
  static constexpr std::uint64_t most_chunk_starts = 1U << 28U;
  /// A long match puts each chunk that it covers out of step, one round after another.
  static constexpr unsigned parallel_rounds = 8;
  static constexpr std::uint64_t large_stack_words = 1U << 24U;

  struct counted {
    search_job job;
    std::vector<std::uint64_t> firsts;  ///< Of each rule's matches, and then their number.
  };

  [[nodiscard]] std::uint64_t rules() const { return code_.rules.size(); }

  std::optional<subjects> subjects_of(text_span text) const {
    backend_.require_reachable(text.data(), text.size(), "the text");
    return subjects{text_view::of(text.data(), text.size(), Policy::row_bytes), {}};
  }

  std::optional<subjects> subjects_of(const column& records) {
    const scan_input indexed = columns_.build(records);
    if (records.size() == 0) return std::nullopt;
    return subjects{indexed.text, indexed.column};
  }

  // Enough tasks to even out the threads' work, and no more, since each has its memory.
  search_job job_for(const subjects& input) {
    const std::uint64_t threads = std::uint64_t{backend_.traits().multiprocessors} *
                                  (Backend::lanes == 1 ? 1 : backend_.traits().max_block_threads);
    const std::uint64_t wanted =
        max(ceil_div(input.starts(), ceil_div(8 * threads, rules())), least_chunk_starts);
    const std::uint64_t size =
        min(forced_chunk_bytes_ != 0 ? forced_chunk_bytes_ : wanted, most_chunk_starts);
    const std::uint64_t chunks = ceil_div(input.starts(), size);
    vyre::detail::grow(backend_, by_task_, rules() * chunks + 1);
    return {code_.tables, input, size, chunks,
            vyre::detail::grow(backend_, results_, rules() * chunks).data()};
  }

  counted settle(const std::optional<subjects>& input) {
    if (!input) return {{}, std::vector<std::uint64_t>(rules() + 1)};
    const auto range = backend_.trace("vyre::scan::matcher");
    const search_job job = job_for(*input);
    const std::uint64_t tasks = rules() * job.chunks;
    search_flags flags = run(job, search_pass::guess, {});
    for (unsigned round = 0; flags.out_of_step != 0; ++round)
      flags = run(job, round < parallel_rounds ? search_pass::correct : search_pass::in_turn, {});
    if (flags.too_long != 0) refuse(job, ~flags.too_long);
    add_up(tasks, matches_of_task{job.results}, by_task_.data());
    for_each_index<Policy>(backend_, rules() + 1,
                           first_of_rule{by_task_.data(), job.chunks, rule_firsts_.data()});
    return {job, to_host(backend_, rule_firsts_)};
  }

  search_flags run(const search_job& job, search_pass pass, const match_arrays& out) {
    const std::uint64_t tasks = rules() * job.chunks;
    search_kernel kernel{job,           pass, rules(), by_task_.data(),
                         flags_.data(), out,  nullptr, search_kernel::own_words};
    const unsigned threads = block_threads<Policy>(backend_, kernel.max_block_threads);
    launch_config grid{min(ceil_div(tasks, threads), std::uint64_t{1} << 20U), threads};
    for (buffer<offset> stacks;;) {
      backend_.fill_bytes(flags_.view(), 0);
      backend_.launch(grid, kernel);
      if (vyre::detail::read_element(backend_, flags_.data()).too_deep == 0) break;
      // A step leaves at most one frame, so the limit on steps ends this.
      kernel.stack_words *= 8;
      grid = {min(ceil_div(large_stack_words, kernel.stack_words), tasks), Backend::lanes};
      kernel.large_stacks =
          vyre::detail::grow(backend_, stacks, grid.blocks * kernel.stack_words).data();
    }
    if (pass == search_pass::write) return {};
    for_each_index<Policy>(backend_, tasks, check_chunk{job, by_task_.data(), flags_.data()});
    return vyre::detail::read_element(backend_, flags_.data());
  }

  [[noreturn]] void refuse(const search_job& job, std::uint64_t task) const {
    std::uint64_t start = vyre::detail::read_element(backend_, job.results + task).given_up;
    buffer<record_view> holder{backend_, 1};
    for_each_index<Policy>(backend_, 1, find_holder{job.input, start, holder.data()});
    const record_view record = vyre::detail::read_element(backend_, holder.data());
    refuse_backtracking(code_.rule_names[task / job.chunks],
                        job.input.column.exists() ? std::optional{record.number} : std::nullopt,
                        start - record.first_start);
  }

  template <class Value>
  void add_up(std::uint64_t count, Value value_of, std::uint64_t* sums) {
    loop_config config = loop_over<Policy>(backend_, count);
    config.shared_bytes = vyre::detail::block_team_shared_bytes;
    backend_.loop(config, running_sums<Value>{value_of, {count, block_sums_.data()}, sums});
  }

  match_table make_table(std::uint64_t matches, bool in_column,
                         std::optional<std::uint64_t> groups) const {
    match_table table;
    table.spans = allocate_list<match_span>(backend_, matches, "matcher");
    if (in_column) table.records = buffer<std::uint32_t>{backend_, matches};
    if (!groups) return table;
    table.group_offsets = buffer<std::uint64_t>{backend_, matches + 1};
    backend_.fill_bytes(table.group_offsets.view().first(1), 0);
    table.groups = buffer<group_span>{backend_, *groups};
    return table;
  }

  match_table write(const counted& found, bool with_groups) {
    std::vector<std::uint64_t> first_groups{0};
    std::uint64_t rules_that_match = 0;
    for (std::uint64_t rule = 0; rule < rules(); ++rule) {
      const std::uint64_t matches = found.firsts[rule + 1] - found.firsts[rule];
      first_groups.push_back(first_groups.back() + matches * code_.rules[rule].groups);
      rules_that_match += matches != 0 ? 1 : 0;
    }
    const auto new_table = [&] {
      return make_table(found.firsts.back(), found.job.input.column.exists(),
                        with_groups ? std::optional{first_groups.back()} : std::nullopt);
    };
    match_table table = new_table();
    if (rules_that_match == 0) return table;
    const buffer<std::uint64_t> firsts = to_device(backend_, first_groups);
    const table_arrays by_rule = table_arrays::of(table);
    run(found.job, search_pass::write,
        {by_task_.data(), with_groups ? firsts.data() : nullptr, by_rule.spans, by_rule.records,
         by_rule.group_offsets, by_rule.groups});
    if (rules_that_match == 1) return table;

    const buffer<std::uint64_t> order = order_of(by_rule, found.firsts.back());
    match_table merged = new_table();
    if (with_groups) {
      add_up(order.size(), groups_in_order{order.data(), by_rule.group_offsets},
             merged.group_offsets.data());
    }
    for_each_index<Policy>(backend_, order.size(),
                           copy_in_order{order.data(), by_rule, table_arrays::of(merged)});
    return merged;
  }

  buffer<std::uint64_t> order_of(const table_arrays& by_rule, std::uint64_t matches) const {
    buffer<std::uint64_t> order{backend_, matches};
    buffer<std::uint64_t> next{backend_, matches};
    for (std::uint64_t list_rules = 1; list_rules < rules(); list_rules *= 2) {
      for_each_index<Policy>(
          backend_, ceil_div(matches, merge_round::share),
          merge_round{by_rule.spans, by_rule.records, rule_firsts_.data(), rules(), list_rules,
                      list_rules == 1 ? nullptr : order.data(), next.data()});
      std::swap(order, next);
    }
    return order;
  }

  Backend backend_;
  compiled_code code_;
  std::uint64_t forced_chunk_bytes_;
  column_index<Backend, Policy> columns_;
  buffer<search_flags> flags_;
  buffer<std::uint64_t> rule_firsts_;
  buffer<std::uint64_t> block_sums_;
  buffer<chunk_result> results_;
  buffer<std::uint64_t> by_task_;  // First each one's true entry, and then its first match.
};

}  // namespace vyre::scan::detail::perl
