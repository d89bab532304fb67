// One pass of the filter over one text: what it reads, what it may spend, and where matches go.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/filter/candidates.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

static_assert(max_verify_positions == few_words::half * sparse_word::bits);
/// Room for a sparse machine's positions before and after a step.
inline constexpr unsigned machine_spare_words = 2 * few_words::half;

enum class filter_pass {
  attempt,  ///< Within the budgets. Each batch that passes its own falls back.
  retry,    ///< If some fell back: the other batches again, into a cleared sink.
  spill,    ///< Those again, for the tiles in which they ran out of slots.
};

/// A long run may keep the rest of its warp waiting, so each of its steps is billed as several.
template <unsigned Lanes>
inline constexpr std::uint32_t lone_run_factor = max(Lanes / 4, 1U);

struct filter_job {
  /// The filter records before all the groups.
  static constexpr std::uint32_t group = 1;

  filter_pass kind;
  text_view text;
  /// The matches that begin before this place are found from a stream's state, not from hits.
  std::uint64_t first_symbol;
  match_sink sink;

  candidate* queues;
  std::uint32_t queue_size = 0;   ///< For each warp.
  std::uint32_t round_bytes = 0;  ///< What a block tests at once.
  std::uint32_t stripe_rounds = 0;
  std::uint64_t bytes_to_next_stripe = 0;  ///< From the last round of a block's stripe.
  /// Exact for any place below 2^52.
  std::uint64_t tile_reciprocal = ~std::uint64_t{0} / sink.tile_bytes + 1;
  /// What one warp may spend: steps of each batch's automata, and turns of the key finder.
  std::uint64_t step_budgets[batch_count]{};
  std::uint64_t turn_budget = 0;

  /// Whether there is anything to do. The same in every thread, unless this is the attempt.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_needed() const {
    if (kind == filter_pass::attempt) return true;
    if (sink.totals->fallbacks == every_batch) return false;
    return kind == filter_pass::retry ? sink.totals->fallbacks != 0 : sink.awaits_spill();
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t skipped_batches() const {
    return kind == filter_pass::attempt ? 0 : sink.totals->fallbacks;
  }

  /// Phrases have no state, since the history holds all of one.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_symbol_for(std::uint32_t batch) const {
    return batch == phrase_batch ? text.begin - 1 : first_symbol;
  }

  template <class Context>
  VYRE_HOST_DEVICE void fall_back(Context& ctx, std::uint32_t batches) const {
    vyre::detail::relaxed::set_bits(ctx, &sink.totals->fallbacks, batches);
  }

  /// The text in which a match that holds `place` must lie.
  [[nodiscard]] VYRE_HOST_DEVICE text_view text_around(std::uint64_t place) const {
    return sink.column.exists() ? sink.column.record_at(place) : text;
  }

  /// Records `end + i` for each bit `i * Spacing` of `ends`, which is not 0.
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
      if (sink.keeps_earliest(found)) return lower_to(ctx, sink.first_ends + found.rank(), end);
      const auto tile = static_cast<std::uint64_t>(__uint128_t{end} * tile_reciprocal >> 64U);
      const auto offset = static_cast<std::uint32_t>(end - tile * sink.tile_bytes);
      const std::uint64_t room =
          min(std::uint64_t{sink.tile_bytes - offset}, text.to - end) * Spacing;
      const std::uint32_t together = room < 32 ? ends % (1U << room) : ends;
      record_in_tile<Spacing>(ctx, tile, pack_match(offset, found.rank()), together);
      ends -= together;
    }
  }

  // Hits come in no order, so a tile's matches get their indices from a counter.
  template <unsigned Spacing, class Context>
  VYRE_HOST_DEVICE void record_in_tile(Context& ctx, std::uint64_t tile, std::uint32_t first_packed,
                                       std::uint32_t ends) const {
    tile_counts& counts = sink.tiles[tile];
    const bool spilling = kind == filter_pass::spill;
    if (spilling && counts.spill_group != group) return;
    std::uint32_t index = vyre::detail::relaxed::add(
        ctx, spilling ? &counts.spill_cursor : &counts.count, Context::popcount(ends));
    VYRE_ROLLED
    for (; ends != 0; ends &= ends - 1, ++index) {
      const std::uint32_t packed =
          first_packed + pack_match(Context::countr_zero(ends) / Spacing, 0);
      if (index < sink.tile_slots) {
        sink.slots[tile * sink.tile_slots + index] = packed;
      } else if (spilling) {
        sink.spill(ctx, tile, index, packed);
      } else {
        if (index == sink.tile_slots) counts.spill_group = group;
        return;
      }
    }
  }
};

/// Forgets what a failed attempt recorded.
struct clear_if_fallen_back {
  match_sink sink;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (sink.totals->fallbacks == 0) return;
    for (std::uint64_t tile = ctx.global_thread(); tile < sink.tile_count;
         tile += ctx.grid_threads()) {
      sink.tiles[tile] = {};
    }
  }
};

}  // namespace vyre::scan::detail
