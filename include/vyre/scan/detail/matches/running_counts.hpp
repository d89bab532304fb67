// The prefix sum of some counts as a launch of its own, with the total on the host.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/scan/detail/matches/grids.hpp>

namespace vyre::scan::detail {

template <class Count>
struct sum_counts {
  Count count_of;
  vyre::detail::prefix_sum sum;
  std::uint64_t* before;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    if (step == 0) {
      sum.reduce(ctx, count_of);
      return true;
    }
    const std::uint64_t total = sum.distribute(
        ctx, count_of, [&](std::uint64_t index, std::uint64_t lower) { before[index] = lower; });
    if (ctx.global_thread() + 1 == ctx.grid_threads()) before[sum.items] = total;
    return false;
  }
};

struct stored_counts {
  const std::uint64_t* counts;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t index) const { return counts[index]; }
};

struct running_counts {
  buffer<std::uint64_t> before;  ///< For each index and one more: the sum of the counts below it.
  std::uint64_t total;
};

/// Sums `count_of(index)` for the indices below `items`, which is not 0. Synchronises once.
template <class Policy, class Backend, class Count>
running_counts sum_up(const Backend& backend, std::uint64_t items, const Count& count_of) {
  loop_config config = loop_over<Policy>(backend, items);
  config.shared_bytes = vyre::detail::block_team_shared_bytes;
  running_counts sums{{backend, items + 1 + config.max_blocks}, 0};
  std::uint64_t* before = sums.before.data();
  backend.loop(config, sum_counts<Count>{count_of, {items, before + items + 1}, before});
  backend.copy_to_host(sums.before.view().subspan(items, 1), {&sums.total, 1});
  return sums;
}

}  // namespace vyre::scan::detail
