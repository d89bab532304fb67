// One pass of the filter over one text: what it reads, what it may spend, and where matches go.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/engines/sparse_machine.hpp>
#include <vyre/scan/detail/filter/candidates.hpp>
#include <vyre/scan/detail/matches/unordered_recorder.hpp>
#include <vyre/scan/detail/sweep/hard_regions.hpp>
#include <vyre/scan/detail/sweep/wake_map.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>

namespace vyre::scan::detail {

static_assert(max_verify_positions == few_words::half * sparse_word::bits);
/// Room for a sparse machine's positions before and after a step.
inline constexpr unsigned machine_spare_words = 2 * few_words::half;

/// What verifying may cost before a rule is hard.
struct verify_budget {
  /// A run is billed when it ends, and whenever it has taken this many more steps.
  static constexpr std::uint32_t long_run = 512;

  std::uint32_t run_steps;     ///< For one hit: symbols on either side, and the NFA's steps in all.
  std::uint32_t region_steps;  ///< For one rule's hits in one region.
  std::uint32_t counter_shift;
  std::uint32_t* counters;
};

/// The first pass records in all tiles, within the budget. Later ones read only near the tiles that
/// they record in, and leave out each rule where it is hard.
struct filter_job : unordered_recorder {
  /// Whether a stream's state holds the matches that began before `text.from`.
  bool has_entry;
  bool has_exit;  ///< Whether it has to hold those that may end after `text.to`.
  hard_regions hard;
  wake_map wakes;
  verify_budget budget;
  vyre::detail::bit_row matched_rules;  ///< The first pass fills it in.

  candidate* queues;
  std::uint32_t queue_size = 0;   ///< For each warp.
  std::uint32_t round_bytes = 0;  ///< What a block tests at once.
  std::uint32_t stripe_rounds = 0;
  std::uint64_t bytes_to_next_stripe = 0;  ///< From the last round of a block's stripe.

  [[nodiscard]] VYRE_HOST_DEVICE bool is_first() const { return tiles == recorded_tiles::all; }

  /// Whether there is anything to do.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_needed() const {
    if (is_first()) return true;
    return tiles == recorded_tiles::cleared ? sink.totals->cleared != 0 : sink.awaits_spill();
  }

  /// Whether a hit within `bytes` from `place` can end in a tile that a later pass records in. A
  /// run is checked only now and then, so it may pass its limit by a little.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool revisits_from(Context& ctx, std::uint64_t place,
                                                    std::uint64_t bytes) const {
    return sink.revisits_between(ctx, place,
                                 place + bytes + budget.run_steps + 2 * verify_budget::long_run);
  }

  /// A rule without a state is so short that the history holds all of a match.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_symbol_for(bool keeps_state) const {
    return keeps_state && has_entry ? text.begin : text.begin - 1;
  }
};

}  // namespace vyre::scan::detail
