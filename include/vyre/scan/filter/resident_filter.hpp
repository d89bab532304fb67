// The filter on a backend: its tables in device memory, its budgets, and its launches.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <vyre/core/buffer.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/confirm_image.hpp>
#include <vyre/scan/filter/filter_kernel.hpp>
#include <vyre/scan/filter/filter_plan.hpp>
#include <vyre/scan/filter/key_image.hpp>
#include <vyre/scan/filter/seams.hpp>

#include <vyre/scan/run/resident_group.hpp>
#include <vyre/scan/run/table_store.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class resident_filter {
 public:
  /// `state_offsets` has the place of each standby group in a stream's state.
  resident_filter(const Backend& backend, const filter_plan& plan,
                  std::span<const std::uint64_t> state_offsets)
      : costs_{plan.factors.costs}, standby_costs_{plan.standby_costs(limits_of<Policy>(backend))} {
    lean_vector<std::byte> image(bitmap_at);
    if (plan.factors.cut_rules.empty()) {
      load_keys<word_kernel>(backend, plan, image);
    } else {
      load_automata(backend, plan, state_offsets, image);
      load_keys<confirming_kernel>(backend, plan, image);
    }
  }

  [[nodiscard]] std::uint64_t most_queued_hits() const {
    return data_.rule_count == 0 ? 0 : grid_.blocks * grid_.threads * max_queue_rounds;
  }

  void run(const Backend& backend, filter_pass kind, const text_view& text, const ledger& book,
           span<factor_hit> queues, piece_edges<std::uint32_t> edges) const {
    filter_job job{kind, text, edges.entry != nullptr ? text.from : text.begin - 1, book,
                   queues.data()};
    launch_config grid = grid_;
    job.round_bytes = grid.threads * sieve_lane_bytes;
    const std::uint64_t rounds = ceil_div(job.text.end, job.round_bytes);
    grid.blocks = min(grid.blocks, rounds);
    // A queue must take the hits of one round of verifying, and those kept from before.
    if (!queues.empty()) grid.blocks = min(grid.blocks, queues.size() / (2 * grid.threads));
    job.queue_hits = static_cast<std::uint32_t>(
        min(queues.size() / (grid.blocks * grid.threads / Backend::lanes),
            std::uint64_t{max_queue_rounds} * Backend::lanes));
    const std::uint64_t most_rounds = max(max_stripe_bytes / job.round_bytes, 1U);
    job.stripe_rounds =
        static_cast<std::uint32_t>(min(ceil_div(rounds, grid.blocks * least_stripes), most_rounds));
    job.bytes_to_next_stripe = ((grid.blocks - 1) * job.stripe_rounds + 1) * job.round_bytes;
    set_budgets(job, ceil_div(rounds, grid.blocks) * Backend::lanes * sieve_lane_bytes);
    if (data_.rule_count == 0) return backend.launch(grid, word_kernel{data_, job});

    backend.launch(grid, confirming_kernel{data_, job});
    if (first_bits_ == nullptr || (edges.entry == nullptr && edges.exit == nullptr)) return;
    const unsigned threads = block_threads<Policy>(backend, seam_kernel::max_block_threads);
    backend.launch({min(ceil_div(2 * std::uint64_t{data_.rule_count} * Backend::lanes, threads),
                        std::uint64_t{8} * backend.traits().multiprocessors),
                    threads},
                   seam_kernel{data_, job, edges, first_bits_});
  }

 private:
  using word_kernel = filter_kernel<false, Backend::lanes>;
  using confirming_kernel = filter_kernel<true, Backend::lanes>;

  /// Each block samples the text in this many places at least, so that all have the same work.
  static constexpr std::uint64_t least_stripes = 32;
  static constexpr unsigned max_stripe_bytes = 64U << 10U;

  template <class Kernel>
  void load_keys(const Backend& backend, const filter_plan& plan, lean_vector<std::byte>& image) {
    // The warps' stacks may take a third of the shared memory.
    const std::size_t room = backend.traits().max_shared_bytes;
    const std::size_t warps = room / 3 / Kernel::warp_shared_bytes;
    grid_.threads = block_threads<Policy>(
        backend,
        static_cast<unsigned>(min(warps * Backend::lanes, std::size_t{Kernel::max_block_threads})));
    const std::size_t stacks = grid_.threads / Backend::lanes * Kernel::warp_shared_bytes;

    const auto host = construct<key_image>(plan.factors, plan.probes.shapes,
                                           min(room - stacks - bitmap_at, max_bitmap_bytes));
    for (const probe& each : host.probes) data_.probes[data_.probe_count++] = each;
    data_.bitmap = host.bitmap;
    image.append(std::as_bytes(std::span{host.bitmap_words}));
    data_.image = reinterpret_cast<const vector16*>(tables_.keep(backend, image));
    data_.buckets = tables_.keep(backend, host.buckets);
    data_.contexts = tables_.keep(backend, host.contexts);
    data_.keys = tables_.keep(backend, host.keys);
    data_.letters = tables_.keep(backend, host.letters);
    grid_.shared_bytes = data_.image_bytes() + stacks;
    grid_.blocks =
        backend.template attributes<Kernel>(grid_.threads, grid_.shared_bytes).resident_blocks;
  }

  void load_automata(const Backend& backend, const filter_plan& plan,
                     std::span<const std::uint64_t> state_offsets, lean_vector<std::byte>& image) {
    const rule_list rules = plan.cut_rules();
    lean_vector<std::uint32_t> index_by_rank;
    for (std::uint32_t index = 0; index < rules.size(); ++index) {
      const std::uint32_t rank = rules[index]->found.rank();
      if (rank >= index_by_rank.size()) index_by_rank.resize(rank + 1);
      index_by_rank[rank] = index;
    }
    lean_vector<std::uint32_t> batches(rules.size(), phrase_batch);
    lean_vector<std::uint64_t> first_bits(rules.size());
    for (std::size_t group = 0; group < plan.standby.size(); ++group) {
      const planned_group& standby = plan.standby[group];
      for (std::size_t member = 0; member < standby.rules.size(); ++member) {
        const std::uint32_t index = index_by_rank[standby.rules[member]->found.rank()];
        batches[index] = plan.batch_of(group);
        first_bits[index] = 8 * state_offsets[group] + standby.word.first_positions[member];
      }
    }
    const auto host = construct<confirm_image>(plan.factors, batches);
    data_.rule_count = static_cast<std::uint32_t>(rules.size());
    data_.rules = tables_.keep(backend, host.rules);
    data_.factors = tables_.keep(backend, host.factors);
    data_.entries = tables_.keep(backend, host.entries);
    data_.row_entries = host.row_entries;
    data_.words = tables_.keep(backend, host.positions.words);
    data_.further_jumps = tables_.keep(backend, host.positions.further_jumps);
    std::memcpy(image.data(), host.columns.column_of.data(), sizeof host.columns.column_of);
    if (!plan.standby.empty()) first_bits_ = tables_.keep(backend, first_bits);
  }

  // A batch may spend what its standby groups would, so the worst text costs about twice that.
  void set_budgets(filter_job& job, std::uint64_t warp_bytes) const {
    const std::uint64_t grace =
        std::uint64_t{Policy::filter_grace_steps} * max(Backend::lanes, 32U);
    const auto affordable = [&](double cost, double each) {
      return grace + static_cast<std::uint64_t>(static_cast<double>(warp_bytes) * cost / each);
    };
    double total = 0;
    for (unsigned batch = 0; batch < batch_count; ++batch) {
      job.step_budgets[batch] = affordable(standby_costs_[batch], costs_.confirm_step);
      total += standby_costs_[batch];
    }
    // In a turn each lane compares one key, for a fraction of what a hit costs.
    job.turn_budget = affordable(total, costs_.key_hit / 4) / Backend::lanes;
  }

  filter_costs costs_;
  std::array<double, batch_count> standby_costs_;
  table_store tables_;
  filter_data data_{};
  const std::uint64_t* first_bits_ = nullptr;  // Null if no rule has a state.
  launch_config grid_;
};

}  // namespace vyre::scan::detail
