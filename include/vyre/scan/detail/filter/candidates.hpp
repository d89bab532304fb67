// The places at which a warp has found a factor, waiting in scratch memory to be verified.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/warp_stack.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>

namespace vyre::scan::detail {

/// With this many hits for each lane, few lanes idle while the last hits of a queue finish.
inline constexpr std::uint32_t max_queue_rounds = 32;

/// Every lane holds a copy, and the members that take a context are warp collectives.
class candidate_queue {
 public:
  VYRE_HOST_DEVICE candidate_queue(candidate* items, std::uint32_t capacity)
      : items_{items}, capacity_{capacity} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t room() const { return capacity_ - size_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_half_full() const { return 2 * size_ >= capacity_; }

  template <class Context>
  VYRE_HOST_DEVICE void push_if(Context& ctx, bool wanted, const candidate& hit) {
    vyre::detail::warp_stack<candidate, Context::lanes>{reinterpret_cast<std::byte*>(items_), size_}
        .push_if(ctx, wanted, hit);
  }

  /// Runs the hits that have come since the last time, and keeps those on which `lane` gives up.
  template <class Context, class Verifier>
  VYRE_HOST_DEVICE void verify_new(Context& ctx, Verifier& lane) {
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
      if constexpr (Verifier::may_give_up) {
        ctx.sync_warp();
        push_if(ctx, gave_up, lane.hit());
      }
    }
    kept_ = size_;
  }

  template <class Context, class Verifier>
  VYRE_HOST_DEVICE void verify_all(Context& ctx, Verifier& lane) {
    kept_ = 0;
    verify_new(ctx, lane);
  }

 private:
  candidate* items_;
  std::uint32_t capacity_;
  std::uint32_t size_ = 0;
  std::uint32_t kept_ = 0;
};

}  // namespace vyre::scan::detail
