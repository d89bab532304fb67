// What the contract tests share: a grid of several warps and blocks, and a way to run a function in
// each of its threads and collect the answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>

namespace vyre::test {

/// Three blocks of three warps, or of one thread at one lane.
template <class Backend>
constexpr launch_config small_grid(std::size_t shared_bytes = 0) {
  return {3, Backend::lanes == 1 ? 1 : 3 * Backend::lanes, shared_bytes};
}

template <class Result, class Function>
struct store_result {
  Function function;
  Result* results;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    static_assert(thread_context<Context>);
    results[ctx.global_thread()] = function(ctx);
  }
};

/// What `function(ctx)` returned in each thread, by `global_thread()`.
template <class Result, class Backend, class Function>
std::vector<Result> each_thread(const Backend& backend, const Function& function,
                                launch_config config = small_grid<Backend>()) {
  buffer<Result> results{backend, config.blocks * config.threads};
  backend.launch(config, store_result<Result, Function>{function, results.data()});
  return to_host(backend, results);
}

/// Bits that look random and differ from index to index, so that a misplaced value shows.
template <class T = std::uint64_t>
VYRE_HOST_DEVICE constexpr T scramble(std::uint64_t index) {
  const std::uint64_t product = (index + 1) * 0x9E3779B97F4A7C15U;
  return static_cast<T>((product ^ (product >> 29U)) * 0xBF58476D1CE4E5B9U);
}

template <class T>
std::vector<T> scrambled(std::size_t count, std::uint64_t first = 0) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = scramble<T>(first + i);
  return values;
}

}  // namespace vyre::test
