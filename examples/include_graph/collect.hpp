// The pipeline's one kernel: every index emits any number of values, and they come out in order.
// One pass counts them, a prefix sum gives each thread its place, and a second pass writes them.
#pragma once

#include <algorithm>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>

namespace includes {

template <class T, class Stage>
struct collect_kernel {
  Stage stage;
  std::uint64_t indices;
  std::uint64_t* places;  ///< For each thread: its count, and later the place of its first value.
  T* values;              ///< Null in the pass that counts.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t thread = ctx.global_thread();
    const std::uint64_t share = (indices + ctx.grid_threads() - 1) / ctx.grid_threads();
    std::uint64_t place = values == nullptr ? 0 : places[thread];
    for (std::uint64_t index = thread * share; index < (thread + 1) * share && index < indices;
         ++index) {
      stage(index, [&](const T& value) {
        if (values != nullptr) values[place] = value;
        ++place;
      });
    }
    if (values == nullptr) places[thread] = place;
  }
};

/// Calls `stage(index, emit)` twice for each index below `indices`. Only the number of values comes
/// back to the host.
template <class T, vyre::backend Backend, class Stage>
vyre::buffer<T> collect(const Backend& backend, std::uint64_t indices, const Stage& stage) {
  const unsigned threads = std::min(128U, backend.traits().max_block_threads);
  const std::uint64_t most_blocks = 32 * std::uint64_t{backend.traits().multiprocessors};
  const vyre::launch_config grid{std::min(indices / threads + 1, most_blocks), threads};

  vyre::buffer<std::uint64_t> places{backend, grid.blocks * threads + 1};
  const vyre::span<std::uint64_t> total = places.view().subspan(places.size() - 1);
  backend.fill_bytes(total, 0);
  backend.launch(grid, collect_kernel<T, Stage>{stage, indices, places.data(), nullptr});
  vyre::bulk{backend}.exclusive_scan(places, places.view());

  vyre::buffer<T> values{backend, vyre::to_host(backend, total).front()};
  if (!values.empty())
    backend.launch(grid, collect_kernel<T, Stage>{stage, indices, places.data(), values.data()});
  return values;
}

}  // namespace includes
