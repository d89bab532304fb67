// The filter on a backend: its grid and its launch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vyre/scan/detail/filter/filter_kernel.hpp>
#include <vyre/scan/detail/matches/grids.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail {

template <class Backend, class Policy>
class resident_filter {
 public:
  /// The room for the bitmap, without verifying and with it.
  static std::array<std::size_t, 2> bitmap_bytes(const Backend& backend) {
    const auto left_by = [&](launch_config stacks) {
      return min(backend.traits().max_shared_bytes - stacks.shared_bytes, max_bitmap_bytes);
    };
    return {left_by(block_for<string_kernel>(backend)),
            left_by(block_for<verifying_kernel>(backend))};
  }

  resident_filter(const Backend& backend, filter_tables tables)
      : tables_{std::move(tables)},
        grid_{tables_.data.rule_count == 0 ? grid_for<string_kernel>(backend)
                                           : grid_for<verifying_kernel>(backend)} {}

  [[nodiscard]] std::uint64_t most_candidates() const {
    return tables_.data.rule_count == 0 ? 0 : grid_.blocks * grid_.threads * max_queue_rounds;
  }

  void run(const Backend& backend, filter_job job, span<candidate> queues) const {
    job.queues = queues.data();
    launch_config grid = grid_;
    job.round_bytes = grid.threads * window_test<Backend::lanes>::bytes;
    const std::uint64_t rounds = ceil_div(job.text.end, job.round_bytes);
    grid.blocks = min(grid.blocks, rounds);
    // A queue must take the hits of one round of literals, and those kept from before.
    if (!queues.empty()) grid.blocks = min(grid.blocks, queues.size() / (2 * grid.threads));
    job.queue_size = static_cast<std::uint32_t>(
        min(queues.size() / (grid.blocks * grid.threads / Backend::lanes),
            std::uint64_t{max_queue_rounds} * Backend::lanes));
    // A later pass skips whole stripes.
    const std::uint64_t most_rounds =
        max(max_stripe_bytes / (job.is_first() ? 1 : 16) / job.round_bytes, 1U);
    job.stripe_rounds =
        static_cast<std::uint32_t>(min(ceil_div(rounds, grid.blocks * least_stripes), most_rounds));
    job.bytes_to_next_stripe = ((grid.blocks - 1) * job.stripe_rounds + 1) * job.round_bytes;
    if (tables_.data.rule_count == 0) return backend.launch(grid, string_kernel{tables_.data, job});
    backend.launch(grid, verifying_kernel{tables_.data, job});
  }

 private:
  using string_kernel = filter_kernel<false, Backend::lanes>;
  using verifying_kernel = filter_kernel<true, Backend::lanes>;

  /// Each block samples the text in this many places at least, so that all have the same work.
  static constexpr std::uint64_t least_stripes = 32;
  static constexpr unsigned max_stripe_bytes = 64U << 10U;

  /// With the shared memory of its warps' stacks, which may take a third of it.
  template <class Kernel>
  static launch_config block_for(const Backend& backend) {
    const std::size_t warps = backend.traits().max_shared_bytes / 3 / Kernel::warp_shared_bytes;
    const unsigned threads = block_threads<Policy>(
        backend,
        static_cast<unsigned>(min(warps * Backend::lanes, std::size_t{Kernel::max_block_threads})));
    return {
        .threads = threads,
        .shared_bytes = Kernel::flag_bytes + threads / Backend::lanes * Kernel::warp_shared_bytes};
  }

  template <class Kernel>
  [[nodiscard]] launch_config grid_for(const Backend& backend) const {
    launch_config grid = block_for<Kernel>(backend);
    grid.shared_bytes += tables_.data.bitmap_bytes();
    grid.blocks =
        backend.template attributes<Kernel>(grid.threads, grid.shared_bytes).resident_blocks;
    return grid;
  }

  filter_tables tables_;
  launch_config grid_;
};

}  // namespace vyre::scan::detail
