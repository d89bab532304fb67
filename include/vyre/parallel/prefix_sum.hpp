// An exclusive prefix sum as two phases of a device-side loop, for counts that never visit the
// host.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>

namespace vyre::detail {

/// Each block takes one stretch of the items. A grid-wide barrier must separate `reduce` from
/// `distribute`; both need `block_team_shared_bytes` of shared memory.
struct prefix_sum {
  std::uint64_t items;
  std::uint64_t* block_sums;  ///< Scratch, one for each block.

  template <class Context, class Value>
  VYRE_HOST_DEVICE void reduce(Context& ctx, Value value_of) const {
    std::uint64_t sum = 0;
    const std::uint64_t end = stretch_begin(ctx, ctx.block() + 1);
    for (std::uint64_t item = stretch_begin(ctx, ctx.block()) + ctx.thread(); item < end;
         item += ctx.block_threads()) {
      sum += value_of(item);
    }
    sum = block_team<Context>{ctx}.scan(sum, plus{}).total;
    if (ctx.thread() == 0) block_sums[ctx.block()] = sum;
  }

  /// Calls `take(item, sum of the items before it)`. Returns the sum up to the end of the block's
  /// stretch, which in the last block is the total.
  template <class Context, class Value, class Take>
  VYRE_HOST_DEVICE std::uint64_t distribute(Context& ctx, Value value_of, Take take) const {
    block_team<Context> block{ctx};
    std::uint64_t sum = 0;
    for (std::uint64_t lower = ctx.thread(); lower < ctx.block(); lower += block.size()) {
      sum += block_sums[lower];
    }
    sum = block.scan(sum, plus{}).total;
    const std::uint64_t end = stretch_begin(ctx, ctx.block() + 1);
    for (std::uint64_t first = stretch_begin(ctx, ctx.block()); first < end;
         first += block.size()) {
      const std::uint64_t item = first + block.rank();
      const scanned<std::uint64_t> round =
          block.scan(item < end ? std::uint64_t{value_of(item)} : std::uint64_t{0}, plus{});
      if (item < end) take(item, sum + round.before);
      sum += round.total;
    }
    return sum;
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t stretch_begin(Context& ctx, std::uint64_t block) const {
    return min(items, block * ceil_div(items, ctx.blocks()));
  }
};

}  // namespace vyre::detail
