// Records matches from any thread and in any order, as the filter and the sweeps find them. A
// tile's matches get their indices from a counter.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

enum class recorded_tiles {
  all,
  cleared,  ///< Those that were emptied, since some of their matches are left to a sweep.
  spilled,  ///< Those that ran out of slots.
};

struct unordered_recorder {
  recorded_tiles tiles;
  text_view text;
  match_sink sink;

  /// The text in which a match that holds `place` must lie.
  [[nodiscard]] VYRE_HOST_DEVICE text_view text_around(std::uint64_t place) const {
    return sink.column.exists() ? sink.column.record_at(place) : text;
  }

  /// Records `end + i` for each bit `i * Spacing` of `ends`. They lie in one record.
  template <unsigned Spacing = 1, class Context>
  VYRE_HOST_DEVICE void record(Context& ctx, report found, std::uint64_t end,
                               std::uint32_t ends = 1) const {
    VYRE_ROLLED
    while (ends != 0) {
      const unsigned skipped = Context::countr_zero(ends);
      ends >>= skipped;
      end += skipped / Spacing;
      if (end >= text.to) return;
      if (end < text.from) {
        ends -= 1;
        continue;
      }
      if (sink.takes_at_once(found)) return sink.take_at_once(ctx, found, end);
      const std::uint64_t tile = sink.tile_of(end);
      const auto offset = static_cast<std::uint32_t>(end - tile * sink.tile_bytes);
      const std::uint64_t room =
          min(std::uint64_t{sink.tile_bytes - offset}, text.to - end) * Spacing;
      const std::uint32_t together = room < 32 ? ends % (1U << room) : ends;
      record_in_tile<Spacing>(ctx, tile, pack_match(offset, found.rank()), together);
      ends -= together;
    }
  }

 private:
  template <unsigned Spacing, class Context>
  VYRE_HOST_DEVICE void record_in_tile(Context& ctx, std::uint64_t tile, std::uint32_t first_packed,
                                       std::uint32_t ends) const {
    tile_counts& counts = sink.tiles[tile];
    const bool spilling = tiles == recorded_tiles::spilled;
    if (spilling && counts.spill_group != sink.unordered_group) return;
    if (tiles == recorded_tiles::cleared &&
        !sink.revisits.has(ctx, static_cast<std::uint32_t>(tile)))
      return;
    // Loaded before the first store, which might change them for all that the compiler knows.
    const std::uint32_t slot_count = sink.tile_slots;
    std::uint32_t* const slots = sink.slots + tile * slot_count;
    std::uint32_t* const room = spilling && sink.lists ? sink.spilled_in(tile) : nullptr;
    std::uint32_t index = vyre::detail::relaxed::add(
        ctx, spilling ? &counts.spill_cursor : &counts.count, Context::popcount(ends));
    VYRE_ROLLED
    for (; ends != 0; ends &= ends - 1, ++index) {
      const std::uint32_t packed =
          first_packed + pack_match(Context::countr_zero(ends) / Spacing, 0);
      if (index < slot_count || room != nullptr) {
        (index < slot_count ? slots : room)[index] = packed;
      } else if (spilling) {
        sink.spill(ctx, tile, index, packed);
      } else {
        if (index == slot_count) counts.spill_group = sink.unordered_group;
        return;
      }
    }
  }
};

}  // namespace vyre::scan::detail
