// The blocks and grids that a policy allows on a backend.
#pragma once

#include <cstdint>

#include <vyre/core/launch.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// The largest block of whole warps, up to `wanted`, that the backend and the policy allow.
template <class Policy, class Backend>
unsigned block_threads(const Backend& backend, unsigned wanted) {
  const unsigned most =
      min(unsigned{Policy::max_block_threads}, backend.traits().max_block_threads);
  return max(min(wanted, most) / Backend::lanes, 1U) * Backend::lanes;
}

/// About as many as run at once.
template <class Backend>
std::uint64_t resident_threads(const Backend& backend) {
  return std::uint64_t{backend.traits().multiprocessors} * backend.traits().max_block_threads;
}

/// For the small kernels, which stride over their items.
template <class Policy, class Backend>
launch_config grid_over(const Backend& backend, std::uint64_t items) {
  return vyre::detail::striding_grid(backend, items, block_threads<Policy>(backend, 256));
}

/// Calls `body(ctx, index)` for each index below `count`.
template <class Policy, class Backend, class Body>
void for_each_index(const Backend& backend, std::uint64_t count, const Body& body) {
  vyre::detail::for_each_index(backend, count, body, block_threads<Policy>(backend, 256));
}

/// For the small device-side loops, which stride over their items.
template <class Policy, class Backend>
loop_config loop_over(const Backend& backend, std::uint64_t items) {
  const unsigned threads = block_threads<Policy>(backend, 256);
  return {.threads = threads,
          .max_blocks = min(ceil_div(items, std::uint64_t{threads}),
                            std::uint64_t{4} * backend.traits().multiprocessors)};
}

}  // namespace vyre::scan::detail
