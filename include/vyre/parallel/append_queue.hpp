// A queue that a whole grid appends to, with one atomic for each warp. The order is unspecified.
// Frontiers and worklists are made of it; work that stays in its warp goes on a `warp_stack`.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/parallel/warp_stack.hpp>

namespace vyre::detail {

/// A warp collective: adds each lane's `size` to `*taken` with one atomic, and returns where the
/// lane's own part starts.
template <class Context>
VYRE_HOST_DEVICE std::uint64_t take_from_warp(Context& ctx, std::uint64_t* taken,
                                              std::uint64_t size) {
  const auto of_warp = warp_team<Context>{ctx}.scan(size, plus{});
  std::uint64_t before = 0;
  if (ctx.lane() == 0) before = relaxed::add(ctx, taken, of_warp.total);
  return ctx.shuffle(before, 0) + of_warp.before;
}

template <class T>
struct append_queue {
  T* items;  ///< Room for every item that may come.
  std::uint32_t* size;

  /// From one lane, for items so rare that a collective would cost more.
  template <class Context>
  VYRE_HOST_DEVICE void push(Context& ctx, const T& item) const {
    items[relaxed::add(ctx, size, 1)] = item;
  }

  /// A warp collective: the lanes with `wanted` append their item.
  template <class Context>
  VYRE_HOST_DEVICE void push_if(Context& ctx, bool wanted, const T& item) const {
    const std::uint64_t pushing = ctx.ballot(wanted);
    if (pushing == 0) return;
    std::uint32_t first = 0;
    if (ctx.lane() == 0) {
      first = relaxed::add(ctx, size, static_cast<std::uint32_t>(Context::popcount(pushing)));
    }
    first = ctx.shuffle(first, 0);
    if (wanted) items[first + lanes_below(ctx, pushing)] = item;
  }
};

}  // namespace vyre::detail
