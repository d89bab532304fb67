// The device-side loop of the GPU backends, and the grid-wide barrier between its steps. The
// vendors' cooperative groups have one too, but their header adds seconds to every compile.
#pragma once

#include <cstdint>

#include <vyre/backends/gpu/context.hpp>
#include <vyre/core/context.hpp>
#include <vyre/core/launch.hpp>

namespace vyre::detail::gpu {

/// Waits for every thread of a grid whose blocks are all resident. The arrivals add up to exactly
/// the top bit of `word`: its flip releases them, and leaves the low bits zero for the next use.
template <class Context>
VYRE_DETAIL_DEVICE void sync_grid(const Context& ctx, std::uint32_t* word) {
  constexpr std::uint32_t top_bit = 1U << 31U;
  ctx.sync_block();
  if (ctx.blocks() == 1) return;
  if (ctx.thread() == 0) {
    const auto others = static_cast<std::uint32_t>(ctx.blocks() - 1);
    const std::uint32_t share = ctx.block() == 0 ? top_bit - others : 1;
    const auto before = ctx.atomic_add(word, share, memory_order::release, memory_scope::device);
    const auto is_closed = [&](memory_order order) {
      return ((ctx.atomic_load(word, order, memory_scope::device) ^ before) & top_bit) == 0;
    };
    // Each acquiring load empties the cache of the blocks that are still at work beside this one.
    // So a long wait goes without, and pays for one more load at its end.
    constexpr unsigned short_wait = 16;
    for (unsigned loads = 0; is_closed(memory_order::acquire); ++loads) {
      while (loads >= short_wait && is_closed(memory_order::relaxed)) {
      }
    }
  }
  ctx.sync_block();
}

/// A loop's body as a kernel, with the body's launch bounds.
template <class Body>
struct loop_kernel {
  static constexpr unsigned max_block_threads = max_block_threads_of<Body>;
  static constexpr unsigned min_resident_blocks = min_resident_blocks_of<Body>;

  Body body;
  std::uint32_t* barrier;

  template <class Context>
  VYRE_DETAIL_DEVICE void operator()(Context& ctx) const {
    for (std::uint64_t step = 0; body(ctx, step); ++step) sync_grid(ctx, barrier);
  }
};

}  // namespace vyre::detail::gpu
