// The simplest kernel: a call for each index of a range, by a grid that strides over it.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// Calls `visit(index)` for one thread's share of the indices below `count`, in ascending order.
template <unsigned Lanes, class Visit>
VYRE_HOST_DEVICE void stride_over(std::uint64_t thread, std::uint64_t threads, std::uint64_t count,
                                  Visit visit) {
  // Neighbours go to one warp, or with one lane to one thread, so that they share cache lines.
  constexpr std::uint64_t run = Lanes == 1 ? 256 : 1;
  for (std::uint64_t first = thread * run; first < count; first += threads * run) {
    for (std::uint64_t index = first; index < min(first + run, count); ++index) visit(index);
  }
}

/// The same for this thread of the whole grid.
template <class Context, class Visit>
VYRE_HOST_DEVICE void stride_over(Context& ctx, std::uint64_t count, Visit visit) {
  stride_over<Context::lanes>(ctx.global_thread(), ctx.grid_threads(), count, visit);
}

/// A grid that fills the device, or has a thread for each item if that is less.
template <class Backend>
launch_config striding_grid(const Backend& backend, std::uint64_t items, unsigned threads = 256) {
  threads = min(threads, backend.traits().max_block_threads);
  return {.blocks = min(ceil_div(items, std::uint64_t{threads}),
                        std::uint64_t{8} * backend.traits().multiprocessors),
          .threads = threads};
}

template <class Body>
struct index_kernel {
  std::uint64_t count;
  Body body;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    stride_over(ctx, count, [&](std::uint64_t index) { visit(ctx, index); });
  }

  template <class Context>
  VYRE_HOST_DEVICE void visit([[maybe_unused]] Context& ctx, std::uint64_t index) const {
    if constexpr (requires { body(ctx, index); }) {
      body(ctx, index);
    } else {
      body(index);
    }
  }
};

/// Calls `body(ctx, index)` for each index below `count`, or `body(index)` if it takes no context.
/// It may use atomics, but no collectives.
template <class Backend, class Body>
void for_each_index(const Backend& backend, std::uint64_t count, const Body& body,
                    unsigned block_threads = 256) {
  backend.launch(striding_grid(backend, count, block_threads), index_kernel<Body>{count, body});
}

}  // namespace vyre::detail
