// The sums of all the prefixes of some values, in device memory.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/scan/detail/matches/grids.hpp>

namespace vyre::scan::detail::perl {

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

/// `sums[i]` gets the sum of `value_of` below i.
template <class Policy, class Backend, class Value>
void add_up(const Backend& backend, Value value_of, span<std::uint64_t> sums) {
  loop_config config = loop_over<Policy>(backend, sums.size());
  config.shared_bytes = vyre::detail::block_team_shared_bytes;
  buffer<std::uint64_t> block_sums{backend, config.max_blocks};
  backend.loop(config,
               running_sums<Value>{value_of, {sums.size() - 1, block_sums.data()}, sums.data()});
}

}  // namespace vyre::scan::detail::perl
