// What the card can do at best: read its memory, copy it, and fill it from the host.
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include <vyre/backends/cuda.cuh>

#include "harness.hpp"

namespace vyre::bench {
namespace {

struct add_up {
  static constexpr unsigned max_block_threads = 512;
  span<const vector16> vectors;
  std::uint32_t* total;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    std::uint32_t sum = 0;
    VYRE_UNROLL
    for (std::uint64_t index = ctx.global_thread(); index < vectors.size();
         index += ctx.grid_threads()) {
      const vector16 value = Context::load_readonly(&vectors[index]);
      sum += value.word[0] + value.word[1] + value.word[2] + value.word[3];
    }
    sum = ctx.reduce_add(sum);
    if (ctx.lane() == 0) ctx.atomic_add(total, sum, memory_order::relaxed, memory_scope::device);
  }
};

/// The same words on the host and the device, and a check that a buffer holds them.
struct card {
  cuda_backend gpu;
  std::vector<vector16> host{input_bytes() / sizeof(vector16)};
  buffer<vector16> source;
  buffer<vector16> target{gpu, host.size()};
  buffer<std::uint32_t> total{gpu, 1};
  std::uint32_t expected = 0;

  card() {
    std::uint32_t word = 1;
    for (vector16& value : host) {
      for (std::uint32_t& each : value.word)
        expected += each = word = word * 1664525U + 1013904223U;
    }
    source = to_device(gpu, host);
  }

  void read(const buffer<vector16>& from) {
    gpu.launch({.blocks = 4 * gpu.traits().multiprocessors}, add_up{from.view(), total.data()});
  }

  trial checked(const buffer<vector16>& result, const std::function<void()>& work) {
    work();
    gpu.fill_bytes(total.view(), 0);
    read(result);
    if (to_host(gpu, total).front() != expected) throw std::runtime_error{"the sum is wrong"};
    return {host.size() * sizeof(vector16), [this, work] { work(), gpu.synchronize(); }, ""};
  }
};

}  // namespace

bool has_gpu() {
  return cuda_backend::device_count() > 0;
}

void add_ceilings() {
  add_benchmark("ceiling/read", [] {
    const auto on = std::make_shared<card>();
    return on->checked(on->source, [on] { on->read(on->source); });
  });
  // Each byte counts once, though it is both read and written.
  add_benchmark("ceiling/copy_on_device", [] {
    const auto on = std::make_shared<card>();
    return on->checked(on->target,
                       [on] { on->gpu.copy_on_device(on->source.view(), on->target.view()); });
  });
  add_benchmark("ceiling/copy_from_pageable", [] {
    const auto on = std::make_shared<card>();
    return on->checked(on->target,
                       [on] { on->gpu.copy_to_device_async(on->host, on->target.view()); });
  });
  add_benchmark("ceiling/copy_from_pinned", [] {
    const auto on = std::make_shared<card>();
    if (cudaHostRegister(on->host.data(), on->host.size() * sizeof(vector16), 0) != cudaSuccess) {
      throw std::runtime_error{"cannot pin the host memory"};
    }
    const std::shared_ptr<void> pinned{on->host.data(),
                                       [on](void* memory) { cudaHostUnregister(memory); }};
    return on->checked(on->target,
                       [on, pinned] { on->gpu.copy_to_device_async(on->host, on->target.view()); });
  });
}

}  // namespace vyre::bench
