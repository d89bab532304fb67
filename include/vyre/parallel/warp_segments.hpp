// Load balancing within a warp: each lane brings a segment of work, and all lanes share it evenly.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>

namespace vyre::detail {

/// A warp collective. Calls `visit(owning lane, rank in the segment, size of the segment)` once for
/// each item of each lane's segment, neighbouring items in neighbouring lanes.
template <class Context, class Visit>
VYRE_HOST_DEVICE void for_each_segment_item(Context& ctx, std::uint32_t size, Visit visit) {
  const scanned<std::uint32_t> segments = warp_team<Context>{ctx}.scan(size, plus{});
  for (std::uint32_t first = 0; first < segments.total; first += Context::lanes) {
    const std::uint32_t item = first + ctx.lane();
    unsigned owner = 0;
    VYRE_UNROLL
    for (unsigned step = Context::lanes / 2; step > 0; step /= 2) {
      if (ctx.shuffle(segments.before, owner + step) <= item) owner += step;
    }
    const std::uint32_t rank = item - ctx.shuffle(segments.before, owner);
    const std::uint32_t owner_size = ctx.shuffle(size, owner);
    if (item < segments.total) visit(owner, rank, owner_size);
  }
}

}  // namespace vyre::detail
