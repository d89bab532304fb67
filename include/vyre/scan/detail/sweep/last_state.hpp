// What becomes of the positions that are active where a sweep's run ends: they go to the chunk's
// exit, and those that may outlive the next chunks too are put up for tracking.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/sweep/sweep_job.hpp>

namespace vyre::scan::detail {

template <class Context>
class last_state {
 public:
  /// `tables` are the automaton's.
  VYRE_HOST_DEVICE last_state(Context& ctx, const sweep_run& run, const sparse_word* tables)
      : ctx_{ctx}, run_{run}, tables_{tables} {}

  /// For each of its words that is in use.
  VYRE_HOST_DEVICE_RARE void leave(word_bits active, sweep_outcome& outcome) const {
    outcome.is_alive = true;
    outcome.is_past_cut |= (active.bits & ~tables_[active.word].before_cut) != 0;
    if (run_.exit != nullptr) {
      add_to_exit(active, outcome);
    } else if (run_.tracks_from != absent) {
      track_large_cycles(active);
    } else if (run_.tracked != nullptr) {
      outcome.tracked |= tracked_among(active);
    }
  }

 private:
  VYRE_HOST_DEVICE void add_to_exit(word_bits active, sweep_outcome& outcome) const {
    std::uint32_t added =
        active.bits & ~vyre::detail::relaxed::set_bits(ctx_, run_.exit + active.word, active.bits);
    outcome.grew_exit |= added != 0;
    if (run_.tracked == nullptr) return;
    const sparse_word& table = tables_[active.word];
    for (added &= run_.tracks_all ? table.carriers : table.wide_loops; added != 0;
         added &= added - 1) {
      track(active.word * sparse_word::bits + Context::countr_zero(added));
      outcome.added_tracked = true;
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint8_t tracked_among(word_bits active) const {
    std::uint32_t found = 0;
    for (unsigned index = 0; index < tracked_positions::most; ++index) {
      const std::uint32_t position = run_.tracked->position[index];
      if (vyre::detail::word_of(position) == active.word &&
          (active.bits & vyre::detail::bit_of(position)) != 0)
        found |= 1U << index;
    }
    return static_cast<std::uint8_t>(found);
  }

  VYRE_HOST_DEVICE void track_large_cycles(word_bits active) const {
    if (active.word < vyre::detail::word_of(run_.tracks_from)) return;
    std::uint32_t bits = active.bits & tables_[active.word].large_cycles &
                         vyre::detail::bits_between(active.word, run_.tracks_from,
                                                    (active.word + 1) * sparse_word::bits);
    for (std::uint32_t& slot : run_.tracked->position) {
      if (slot != absent || bits == 0) continue;
      slot = active.word * sparse_word::bits + Context::countr_zero(bits);
      bits &= bits - 1;
    }
  }

  // By the first position of its cycle.
  VYRE_HOST_DEVICE void track(std::uint32_t position) const {
    while (position != 0 &&
           tables_[vyre::detail::word_of(position - 1)].is_tracked_with_next(position - 1))
      --position;
    for (std::uint32_t& slot : run_.tracked->position) {
      std::uint32_t held = vyre::detail::relaxed::load(ctx_, &slot);
      if (held == absent) {
        held = ctx_.atomic_compare_exchange(&slot, absent, position, memory_order::relaxed,
                                            memory_scope::device);
      }
      if (held == absent || held == position) return;
    }
  }

  Context& ctx_;
  const sweep_run& run_;
  const sparse_word* tables_;
};

}  // namespace vyre::scan::detail
