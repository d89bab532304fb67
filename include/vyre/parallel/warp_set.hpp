// The warps that share a piece of work: a whole grid's, or one block's.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::detail {

/// What a lane with nothing to do is given in place of an id.
inline constexpr std::uint32_t no_id = UINT32_MAX;

struct warp_set {
  /// This one. Neighbours are in different blocks, so that little work still spreads.
  std::uint32_t warp;
  std::uint32_t warps;

  template <class Context>
  VYRE_HOST_DEVICE static warp_set of_grid(Context& ctx) {
    const auto blocks = static_cast<std::uint32_t>(ctx.blocks());
    return {ctx.warp() * blocks + static_cast<std::uint32_t>(ctx.block()),
            of_block(ctx).warps * blocks};
  }

  template <class Context>
  VYRE_HOST_DEVICE static warp_set of_block(Context& ctx) {
    return {ctx.warp(), ctx.block_threads() / Context::lanes};
  }

  /// Calls `visit(index)` in one thread for each index below `count`.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each(Context& ctx, std::uint64_t count, Visit visit) const {
    stride_over<Context::lanes>(std::uint64_t{warp} * Context::lanes + ctx.lane(),
                                std::uint64_t{warps} * Context::lanes, count, visit);
  }

  /// For many jobs of any size, most of which may be empty. Calls `visit(job, first, end)` in whole
  /// warps, for runs of at most `longest` of the `size_of(job)` items, a multiple of the lanes.
  template <class Context, class SizeOf, class Visit>
  VYRE_HOST_DEVICE void for_each_run(Context& ctx, std::uint32_t jobs, std::uint32_t shortest,
                                     std::uint32_t longest, SizeOf size_of, Visit visit) const {
    const auto run_length = [&](std::uint64_t size) -> std::uint32_t {
      if (size >= std::uint64_t{warps} * longest) return longest;
      if (size <= std::uint64_t{warps} * shortest) return shortest;
      const std::uint32_t even = ceil_div(static_cast<std::uint32_t>(size), warps);
      return even > Context::lanes ? round_up(even, Context::lanes) : even;
    };
    // Each job starts at another warp, so that small ones run side by side.
    const auto turn_in = [&](std::uint32_t job) {
      return warp + job < warps ? warp + job : (warp + job) % warps;
    };
    for (std::uint32_t first_job = 0; first_job < jobs; first_job += Context::lanes) {
      const std::uint32_t own = first_job + ctx.lane();
      const std::uint64_t own_size = own < jobs ? size_of(own) : 0;
      auto shared = ctx.ballot(std::uint64_t{turn_in(own)} * run_length(own_size) < own_size);
      for (; shared != 0; shared &= shared - 1) {
        const unsigned lane = Context::countr_zero(shared);
        const std::uint64_t size = ctx.shuffle(own_size, lane);
        const std::uint64_t length = run_length(size);
        for (std::uint64_t first = turn_in(first_job + lane) * length; first < size;
             first += warps * length)
          visit(first_job + lane, first, min(first + length, size));
      }
    }
  }

  /// A share for `warp_for_each` that leaves no warp idle while another has several indices.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE unsigned even_share(std::uint32_t count) const {
    return min<std::uint32_t>(max(count / warps, 1U), Context::lanes);
  }

  /// Calls `visit(index)` in whole warps, with `share` indices below `count` to a warp and `no_id`
  /// in its other lanes.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void warp_for_each(Context& ctx, std::uint32_t count, unsigned share,
                                      Visit visit) const {
    for (std::uint64_t first = std::uint64_t{warp} * share; first < count;
         first += std::uint64_t{warps} * share) {
      const std::uint64_t index = first + ctx.lane();
      visit(ctx.lane() < share && index < count ? static_cast<std::uint32_t>(index) : no_id);
    }
  }
};

}  // namespace vyre::detail
