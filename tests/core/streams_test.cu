// What only the CUDA backend has: the caller's stream, graph capture, pinned and managed memory, a
// pool, and grids and buffers too large to try on the CPU.
#include <dlfcn.h>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

#include "support/backends.hpp"
#include "support/captured_graph.cuh"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using std::uint64_t;

class Cuda : public backend_test<cuda_backend> {};

/// Adds the number of blocks to a total: as a kernel once, as a loop body once for each of 3 steps.
struct count_blocks {
  uint64_t* total;

  template <class C>
  VYRE_HOST_DEVICE bool operator()(C& ctx, uint64_t step = 0) const {
    if (ctx.thread() == 0) ctx.atomic_add(total, 1, memory_order::relaxed, memory_scope::device);
    return step < 2;
  }
};

struct keep_busy {
  template <class C>
  VYRE_HOST_DEVICE bool operator()(C& /*ctx*/, uint64_t step) const {
    return step < 20'000;
  }
};

TEST_F(Cuda, APoolWaitsForItsQueuedFrees) {
  const owned_stream stream;
  buffer<int> last_owner{cuda_backend{{.stream = stream.get()}}, 1};
  const cuda_backend other{{.stream = stream.get()}};
  other.loop({}, keep_busy{});
  last_owner = {};
  EXPECT_EQ(cudaStreamQuery(stream.get()), cudaSuccess);
}

TEST_F(Cuda, AGraphHasOneNodeForEachCountAndReplays) {
  const owned_stream stream;
  const cuda_backend gpu{{.stream = stream.get(), .max_wave_blocks = 4}};
  buffer<uint64_t> totals{gpu, 2};
  const span<uint64_t> running = totals.view().first(1);
  const std::size_t shared_bytes = gpu.traits().max_shared_bytes;

  // Neither kernel has run before, so all that they need is prepared during the capture.
  const captured_graph graph{gpu, [&] {
                               const auto range = gpu.trace("captured");
                               gpu.require_reachable(totals.data(), 16, "totals");
                               gpu.fill_bytes(running, 0);
                               gpu.launch({.blocks = 10, .shared_bytes = shared_bytes},
                                          count_blocks{running.data()});
                               gpu.loop({.max_blocks = 5}, count_blocks{running.data()});
                               gpu.copy_on_device(running, totals.view().subspan(1));
                             }};
  EXPECT_EQ(graph.counted(), (telemetry{.launches = 4, .fills = 1, .copies_on_device = 1}));
  EXPECT_EQ(graph.nodes(), graph.counted_nodes());
  for (int replay = 0; replay < 3; ++replay) {
    gpu.fill_bytes(totals.view(), 0xFF);
    graph.replay();
    EXPECT_EQ(to_host(gpu, totals), (std::vector<uint64_t>{25, 25}));
  }
}

TEST_F(Cuda, WaitingDuringCaptureIsAnErrorThatPasses) {
  const owned_stream stream;
  const cuda_backend gpu{stream.get()};
  EXPECT_TRUE(throws(errc::backend_failure, "capturing a graph",
                     [&] { return captured_graph{gpu, [&] { gpu.synchronize(); }}; }));
  EXPECT_EQ(to_host(gpu, to_device(gpu, std::array{7})), std::vector{7});
}

/// Counts only the blocks whose number does not fit in 31 bits.
struct count_late_blocks {
  uint64_t* total;

  template <class C>
  VYRE_HOST_DEVICE void operator()(C& ctx) const {
    if (ctx.block() >= uint64_t{1} << 31U) count_blocks{total}(ctx);
  }
};

// About two seconds on a large GPU, and far too long under compute-sanitizer.
TEST_F(Cuda, HugeGridTakesTwoWaves) {
  auto total = to_device(backend(), std::array<uint64_t, 1>{});
  backend().launch({(uint64_t{1} << 31U) + 5, 32}, count_late_blocks{total.data()});
  EXPECT_EQ(to_host(backend(), total)[0], 5U);
  EXPECT_EQ(backend().telemetry().launches, 2U);
}

TEST_F(Cuda, PinnedMemoryCanBeReusedOnReturn) {
  constexpr std::size_t size = std::size_t{64} << 20U;
  char* host = nullptr;
  check_cuda(cudaMallocHost(&host, size));
  const std::unique_ptr<char, decltype(&cudaFreeHost)> owner{host, cudaFreeHost};
  std::memset(host, 1, size);
  EXPECT_NO_THROW(backend().require_reachable(host, size, "pinned"));

  const auto device = to_device(backend(), span<char>{host, size});
  host[size - 1] = 2;
  EXPECT_EQ(backend().telemetry().synchronisations, 1U);
  EXPECT_EQ(to_host(backend(), device.view().subspan(size - 1))[0], 1);
}

TEST_F(Cuda, RunsOnManagedMemory) {
  uint64_t* total = nullptr;
  check_cuda(cudaMallocManaged(&total, sizeof *total));
  const std::unique_ptr<uint64_t, decltype(&cudaFree)> owner{total, cudaFree};
  *total = 0;
  backend().require_reachable(total, sizeof *total, "managed");
  backend().launch({.blocks = 3}, count_blocks{total});
  backend().synchronize();
  EXPECT_EQ(*total, 3U);
}

// It asks the pool, since the device's free memory also moves with other processes.
TEST_F(Cuda, ThePoolKeepsItsMemoryAcrossASynchronisation) {
  using runtime = detail::cuda::runtime;
  constexpr std::size_t size = std::size_t{256} << 20U;
  cudaMemPool_t pool = nullptr;
  void* memory = nullptr;
  uint64_t reserved = 0;
  check_cuda(runtime::create_pool(&pool, backend().device_ordinal()));
  check_cuda(runtime::allocate_async(&memory, size, pool, backend().stream()));
  check_cuda(runtime::free_async(memory, backend().stream()));
  backend().synchronize();
  check_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
  check_cuda(runtime::destroy_pool(pool));
  EXPECT_GE(reserved, size);
  EXPECT_GT(backend().free_bytes(), 0U);
}

TEST_F(Cuda, RunningOutOfMemoryLeavesNoErrorBehind) {
  EXPECT_TRUE(throws(errc::out_of_memory, "no room",
                     [&] { return buffer<char>{backend(), std::size_t{1} << 40U}; }));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(to_host(backend(), to_device(backend(), std::array{7})), std::vector{7});
}

TEST_F(Cuda, ReportsRegistersAndOccupancy) {
  const kernel_attributes attributes = backend().attributes<count_blocks>(256, 0);
  EXPECT_GT(attributes.registers, 0U);
  EXPECT_EQ(attributes.local_bytes, 0U);
  EXPECT_GE(attributes.resident_blocks, 4 * backend().traits().multiprocessors);
}

/// Each step, every block checks that all blocks have arrived at the step before.
struct keep_in_step {
  static constexpr uint64_t steps = 20'000;
  uint64_t* arrivals;
  uint64_t* early;

  template <class C>
  VYRE_HOST_DEVICE bool operator()(C& ctx, uint64_t step) const {
    if (ctx.thread() == 0) {
      const auto before = ctx.atomic_add(arrivals, 1, memory_order::relaxed, memory_scope::device);
      if (before / ctx.blocks() != step)
        ctx.atomic_add(early, 1, memory_order::relaxed, memory_scope::device);
    }
    return step + 1 < steps;
  }
};

// The grids are small, so that they are on the device together.
TEST_F(Cuda, LoopsOfHostThreadsOnTheirOwnDefaultStreamsKeepApart) {
  const cuda_backend gpu{cudaStreamPerThread};
  std::vector<std::jthread> threads;
  for (uint64_t blocks = 2; blocks < 8; ++blocks) {
    threads.emplace_back([&gpu, blocks] {
      auto counts = to_device(gpu, std::array<uint64_t, 2>{});
      gpu.loop({.max_blocks = blocks}, keep_in_step{counts.data(), counts.data() + 1});
      EXPECT_EQ(to_host(gpu, counts), (std::vector<uint64_t>{blocks * keep_in_step::steps, 0}));
    });
  }
}

CUcontext current_context() {
  void* symbol = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
  CUcontext current = nullptr;
  EXPECT_EQ(reinterpret_cast<decltype(&cuCtxGetCurrent)>(symbol)(&current), CUDA_SUCCESS);
  return current;
}

// One device is enough to take the steps that a backend on another device takes for each call.
TEST_F(Cuda, AThreadWithoutAContextHasNoneAfterVisitingADevice) {
  using runtime = detail::cuda::runtime;
  const owned_stream stream;
  const cuda_backend gpu{stream.get()};
  auto total = to_device(gpu, std::array<uint64_t, 1>{});
  const auto visit = [&] {
    check_cuda(runtime::enter_device(gpu.device_ordinal()));
    EXPECT_NE(current_context(), nullptr);
    gpu.launch({.blocks = 3}, count_blocks{total.data()});
    check_cuda(runtime::return_to_device(0));
  };
  std::thread{[&] {
    visit();
    EXPECT_EQ(current_context(), nullptr);
  }}.join();

  CUcontext own = current_context();
  captured_graph{gpu, visit}.replay();
  EXPECT_EQ(current_context(), own);
  EXPECT_EQ(to_host(gpu, total)[0], 6U);
}

TEST_F(Cuda, TheDeviceAfterTheLastIsAnError) {
  EXPECT_TRUE(throws(errc::no_device, "no device",
                     [] { return cuda_backend{{.device = cuda_backend::device_count()}}; }));
}

}  // namespace
}  // namespace vyre::test
