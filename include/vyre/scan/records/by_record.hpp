// From the ledger's matches, which know only their place, to results by record or by id.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/records/single_matches.hpp>
#include <vyre/scan/run/column_view.hpp>
#include <vyre/scan/run/ledger.hpp>

namespace vyre::scan::detail {

// The pipeline writes a list of `match`, which becomes one of `record_match` in place.
static_assert(sizeof(record_match) == sizeof(match) &&
              offsetof(record_match, end) == offsetof(match, end) &&
              offsetof(record_match, id) == offsetof(match, id));

/// For a list whose ends are still places.
struct assign_record {
  column_view column;
  record_match* list;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    const record_match found = list[index];
    const std::uint32_t record = column.record_of(found.end - 1);
    list[index] = {found.end - column.begin_of(record), found.id, record};
  }
};

/// Folds the matches that have a slot; a spill folds the others.
struct fold_slots {
  /// A few ids would queue at their tallies, so a block first counts this many by itself.
  static constexpr std::uint32_t shared_ranks = 1024;
  static constexpr std::uint32_t shared_bytes = shared_ranks * sizeof(std::uint32_t);

  ledger book;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    auto* counts = reinterpret_cast<std::uint32_t*>(ctx.shared());
    for (std::uint32_t rank = ctx.thread(); rank < shared_ranks; rank += ctx.block_threads())
      counts[rank] = 0;
    ctx.sync_block();
    for_each_slot(ctx, [&](std::uint64_t tile, std::uint32_t key) {
      if (book.tallies != nullptr && (key & rank_mask) < shared_ranks) {
        ctx.atomic_add(counts + (key & rank_mask), 1U, memory_order::relaxed, memory_scope::block);
      } else {
        book.fold(ctx, tile, key);
      }
    });
    ctx.sync_block();
    for (std::uint32_t rank = ctx.thread(); rank < shared_ranks; rank += ctx.block_threads()) {
      if (counts[rank] == 0) continue;
      vyre::detail::relaxed::add(ctx, book.tallies + rank, std::uint64_t{counts[rank]});
    }
  }

 private:
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each_slot(Context& ctx, Visit visit) const {
    for (std::uint64_t first = ctx.global_thread() - ctx.lane(); first < book.tile_count;
         first += ctx.grid_threads()) {
      const std::uint64_t own = first + ctx.lane();
      vyre::detail::for_each_segment_item(
          ctx, own < book.tile_count ? min(book.tiles[own].count, book.tile_slots) : 0,
          [&](unsigned lane, std::uint32_t index, std::uint32_t /*count*/) {
            visit(first + lane, book.slots[(first + lane) * book.tile_slots + index]);
          });
    }
  }
};

struct tally_match {
  const record_match* list;
  span<const std::uint32_t> ids;
  std::uint64_t* tallies;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    vyre::detail::relaxed::add(ctx, tallies + place_among(ids, list[index].id), std::uint64_t{1});
  }
};

}  // namespace vyre::scan::detail
