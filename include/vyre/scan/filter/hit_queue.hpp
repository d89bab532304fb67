// The places at which a warp has found a factor, waiting in scratch memory to be confirmed.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/warp_stack.hpp>

namespace vyre::scan::detail {

struct alignas(16) factor_hit {
  std::uint64_t place;  ///< Of the factor's first byte.
  std::uint32_t factor;
  /// 0 for a new hit. Otherwise a match does begin behind it, and the ends within one less than
  /// this many symbols of it have been dealt with.
  std::uint32_t progress;
};

/// With this many hits for each lane, few lanes idle while the last hits of a queue finish.
inline constexpr std::uint32_t max_queue_rounds = 32;

/// Every lane holds a copy, and the members that take a context are warp collectives.
class hit_queue {
 public:
  VYRE_HOST_DEVICE hit_queue(factor_hit* items, std::uint32_t capacity)
      : items_{items}, capacity_{capacity} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t room() const { return capacity_ - size_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_half_full() const { return 2 * size_ >= capacity_; }

  template <class Context>
  VYRE_HOST_DEVICE void push_if(Context& ctx, bool wanted, const factor_hit& hit) {
    const auto pushing = ctx.ballot(wanted);
    if (wanted) items_[size_ + vyre::detail::lanes_below(ctx, pushing)] = hit;
    size_ += Context::popcount(pushing);
  }

  /// Runs the hits that have come since the last time, and keeps those on which `lane` gives up.
  template <class Context, class Confirmer>
  VYRE_HOST_DEVICE void confirm_new(Context& ctx, Confirmer& lane) {
    const std::uint32_t end = size_;
    size_ = kept_;
    // A lane takes the next hit as soon as it is free, so a long match holds up no other.
    VYRE_ROLLED
    for (std::uint32_t next = kept_; next < end || !ctx.all(lane.is_idle());) {
      ctx.sync_warp();
      const auto idle = ctx.ballot(lane.is_idle());
      const std::uint32_t own = next + vyre::detail::lanes_below(ctx, idle);
      if (lane.is_idle() && own < end) lane.begin(items_[own]);
      next = min(next + Context::popcount(idle), end);
      const bool gave_up = !lane.is_idle() && !lane.advance();
      if constexpr (Confirmer::may_give_up) {
        ctx.sync_warp();
        push_if(ctx, gave_up, lane.hit());
      }
    }
    kept_ = size_;
  }

  template <class Context, class Confirmer>
  VYRE_HOST_DEVICE void confirm_all(Context& ctx, Confirmer& lane) {
    kept_ = 0;
    confirm_new(ctx, lane);
  }

 private:
  factor_hit* items_;
  std::uint32_t capacity_;
  std::uint32_t size_ = 0;
  std::uint32_t kept_ = 0;
};

}  // namespace vyre::scan::detail
