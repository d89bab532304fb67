// From the sink to the sorted list: tiles get their places by a prefix sum, and each is sorted on
// its own.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/scan/detail/matches/crowded_tile.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>

namespace vyre::scan::detail {

/// Enters the earliest match of each single-match rule in its tile, after all the groups.
struct enter_first_matches {
  static constexpr unsigned max_block_threads = 256;
  static constexpr std::uint64_t no_match = ~std::uint64_t{0};

  match_sink sink;
  std::uint32_t rank_count;
  std::uint32_t* indices;      ///< By rank: the match's index in its tile.
  piece_edges<bool> reported;  ///< By rank: whether a stream has had its match.
  bool spilling;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (spilling && !sink.awaits_spill()) return;
    for (std::uint64_t rank = ctx.global_thread(); rank < rank_count; rank += ctx.grid_threads()) {
      const std::uint64_t end = sink.first_ends[rank];
      const bool earlier = reported.entry != nullptr && reported.entry[rank];
      if (reported.exit != nullptr) reported.exit[rank] = earlier || end != no_match;
      if (earlier || end == no_match) continue;
      const std::uint64_t tile = end / sink.tile_bytes;
      const std::uint32_t packed = pack_match(static_cast<std::uint32_t>(end % sink.tile_bytes),
                                              static_cast<std::uint32_t>(rank));
      if (!spilling) {
        indices[rank] = vyre::detail::relaxed::add(ctx, &sink.tiles[tile].count, 1U);
      }
      if (indices[rank] >= sink.tile_slots) {
        if (spilling) sink.spill(ctx, tile, indices[rank], packed);
      } else if (!spilling) {
        sink.slots[tile * sink.tile_slots + indices[rank]] = packed;
      }
    }
  }
};

/// A device-side loop of two steps that fills in the tiles' offsets and the totals.
struct place_tiles {
  static constexpr unsigned max_block_threads = 1024;

  match_sink sink;
  vyre::detail::prefix_sum sum;
  scan_status* status;  ///< May be null.

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    const auto count_of = [&](std::uint64_t tile) { return sink.tiles[tile].count; };
    if (step == 0) {
      sum.reduce(ctx, count_of);
      return true;
    }
    bool spilled = false;
    const std::uint64_t total =
        sum.distribute(ctx, count_of, [&](std::uint64_t tile, std::uint64_t offset) {
          sink.tile_offsets[tile] = offset;
          spilled = spilled || count_of(tile) > sink.tile_slots;
          if (sink.tiles[tile].spill_group == sink.unordered_group)
            sink.revisits.set(ctx, static_cast<std::uint32_t>(tile));
        });
    if (ctx.sync_block_any(spilled) && ctx.thread() == 0) {
      vyre::detail::relaxed::store(ctx, &sink.totals->spilled, 1U);
    }
    if (ctx.global_thread() + 1 == ctx.grid_threads()) {
      sink.totals->matches = total + sink.totals->counted;
      if (status != nullptr) *status = {total, total <= sink.list_capacity ? total : 0};
    }
    return false;
  }
};

/// Writes the list. A warp takes as many tiles as it has lanes.
struct gather_matches {
  static constexpr unsigned max_block_threads = 256;

  match_sink sink;
  std::uint64_t text_begin;  ///< The place of offset 0. In a stream it has wrapped around.
  unsigned bucket_bits;      ///< Each warp has 2 to this power words of shared memory.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (!sink.list_fits()) return;
    // Up to here, a match finds its place by counting the smaller ones.
    constexpr std::uint32_t max_counted = Context::lanes == 1 ? 16 : 96;
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < sink.tile_count;
         first += ctx.grid_threads()) {
      const std::uint64_t own = first + ctx.lane();
      const std::uint32_t count = own < sink.tile_count ? sink.tiles[own].count : 0;
      const bool crowded = count > min(sink.tile_slots, std::uint32_t{max_counted});
      vyre::detail::for_each_segment_item(
          ctx, crowded ? 0 : count, [&](unsigned lane, std::uint32_t index, std::uint32_t waiting) {
            place_by_counting(first + lane, index, waiting);
          });
      for (std::uint64_t lanes = ctx.ballot(crowded); lanes != 0; lanes &= lanes - 1) {
        sort_tile(ctx, first + static_cast<std::uint64_t>(Context::countr_zero(lanes)));
      }
    }
  }

 private:
  VYRE_HOST_DEVICE void place_by_counting(std::uint64_t tile, std::uint32_t index,
                                          std::uint32_t count) const {
    const std::uint32_t* waiting = sink.slots + tile * sink.tile_slots;
    const std::uint32_t packed = waiting[index];
    std::uint32_t smaller = 0;
    for (std::uint32_t other = 0; other < count; ++other)
      smaller += waiting[other] < packed ? 1U : 0U;
    write(tile, smaller, packed);
  }

  template <class Context>
  VYRE_HOST_DEVICE void sort_tile(Context& ctx, std::uint64_t tile) const {
    auto* buckets = reinterpret_cast<std::uint32_t*>(ctx.shared()) + (ctx.warp() << bucket_bits);
    crowded_tile<Context>{ctx, sink, tile, buckets, bucket_bits}.sort(
        [&](std::uint64_t index, std::uint32_t packed) { write(tile, index, packed); });
  }

  // As one vector, so that the store is wide and the padding is zero on every backend.
  VYRE_HOST_DEVICE void write(std::uint64_t tile, std::uint64_t index, std::uint32_t packed) const {
    const std::uint64_t end = tile * sink.tile_bytes + (packed >> rank_bits) - text_begin;
    const vector16 fields{{static_cast<std::uint32_t>(end), static_cast<std::uint32_t>(end >> 32U),
                           sink.ids[packed & rank_mask], 0}};
    *reinterpret_cast<vector16*>(sink.list + sink.tile_offsets[tile] + index) = fields;
  }
};

}  // namespace vyre::scan::detail
