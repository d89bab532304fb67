// From the tiles to counts by id, with no list between.
#pragma once

#include <cstdint>

#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>

namespace vyre::scan::detail {

/// Folds the matches that have a slot; a spill folds the others.
struct fold_slots {
  /// A few ids would queue at their counts, so a block first counts this many by itself.
  static constexpr std::uint32_t shared_ranks = 1024;
  static constexpr std::uint32_t shared_bytes = shared_ranks * sizeof(std::uint32_t);

  match_sink sink;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    auto* own_counts = reinterpret_cast<std::uint32_t*>(ctx.shared());
    for (std::uint32_t rank = ctx.thread(); rank < shared_ranks; rank += ctx.block_threads())
      own_counts[rank] = 0;
    ctx.sync_block();
    for_each_slot(ctx, [&](std::uint32_t packed) {
      if ((packed & rank_mask) < shared_ranks) {
        ctx.atomic_add(own_counts + (packed & rank_mask), 1U, memory_order::relaxed,
                       memory_scope::block);
      } else {
        vyre::detail::relaxed::add(ctx, sink.counts + (packed & rank_mask), std::uint64_t{1});
      }
    });
    ctx.sync_block();
    for (std::uint32_t rank = ctx.thread(); rank < shared_ranks; rank += ctx.block_threads()) {
      if (own_counts[rank] == 0) continue;
      vyre::detail::relaxed::add(ctx, sink.counts + rank, std::uint64_t{own_counts[rank]});
    }
  }

 private:
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_slot(Context& ctx, Visit visit) const {
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < sink.tile_count;
         first += ctx.grid_threads()) {
      const std::uint64_t own = first + ctx.lane();
      vyre::detail::for_each_segment_item(
          ctx, own < sink.tile_count ? min(sink.tiles[own].count, sink.tile_slots) : 0,
          [&](unsigned lane, std::uint32_t index, std::uint32_t /*count*/) {
            visit(sink.slots[(first + lane) * sink.tile_slots + index]);
          });
    }
  }
};

}  // namespace vyre::scan::detail
