// The contract of launches: ids across waves, launch bounds, shared memory, the device-side loop,
// and what a backend refuses.
#include <array>
#include <cstdint>
#include <thread>
#include <vector>

#include "core/grid.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using std::uint32_t;
using std::uint64_t;

VYRE_BACKEND_SUITE(Launch);
VYRE_BACKEND_SUITE(Loop);

struct ids {
  uint64_t lane, warp, thread, block_threads, block, blocks, grid_threads;
  bool operator==(const ids&) const = default;
};

struct identify {
  template <class C>
  VYRE_HOST_DEVICE ids operator()(C& ctx) const {
    return {ctx.lane(),  ctx.warp(),   ctx.thread(),      ctx.block_threads(),
            ctx.block(), ctx.blocks(), ctx.grid_threads()};
  }
};

TYPED_TEST(Launch, DescribesItsDevice) {
  static_assert(vyre::backend<TypeParam>);
  const backend_traits traits = this->backend().traits();
  EXPECT_EQ(traits.lanes, TypeParam::lanes);
  EXPECT_GE(traits.multiprocessors, 1U);
  EXPECT_EQ(traits.max_block_threads, TypeParam::lanes == 1 ? 1U : 1024U);
  EXPECT_GE(traits.max_shared_bytes, 48U << 10U);
}

TYPED_TEST(Launch, IdsRunOnAcrossWaves) {
  constexpr unsigned lanes = TypeParam::lanes;
  const TypeParam backend{{.max_wave_blocks = 4}};
  const unsigned threads = small_grid<TypeParam>().threads;
  const auto results = each_thread<ids>(backend, identify{}, {9, threads});
  EXPECT_EQ(backend.telemetry().launches, 3U);
  for (uint64_t i = 0; i < results.size(); ++i) {
    ASSERT_EQ(results[i], (ids{i % lanes, i % threads / lanes, i % threads, threads, i / threads, 9,
                               results.size()}))
        << i;
  }
}

/// Fills all of its shared memory, reads it back from the other end, and counts the threads that
/// found what they expected.
struct check_shared {
  uint32_t* satisfied;
  std::size_t words;

  template <class C>
  VYRE_HOST_DEVICE void operator()(C& ctx) const {
    auto* shared = reinterpret_cast<uint64_t*>(ctx.shared());
    bool good = reinterpret_cast<std::uintptr_t>(shared) % 16 == 0;
    for (std::size_t i = ctx.thread(); i < words; i += ctx.block_threads())
      shared[i] = i + ctx.block();
    ctx.sync_block();
    for (std::size_t i = ctx.thread(); i < words; i += ctx.block_threads()) {
      good = good && shared[words - 1 - i] == words - 1 - i + ctx.block();
    }
    ctx.atomic_add(satisfied, good ? 1 : 0, memory_order::relaxed, memory_scope::device);
  }
};

struct check_shared_wide : check_shared {
  static constexpr unsigned max_block_threads = 1024;
  static constexpr unsigned min_resident_blocks = 1;
};

template <class Kernel, class Backend>
uint32_t satisfied_threads(const Backend& backend, launch_config config) {
  auto satisfied = to_device(backend, std::array<uint32_t, 1>{});
  backend.launch(config, Kernel{check_shared{satisfied.data(), config.shared_bytes / 8}});
  return to_host(backend, satisfied)[0];
}

TYPED_TEST(Launch, BlocksDefaultToTheKernelsBound) {
  constexpr bool warps = TypeParam::lanes > 1;
  const launch_config two_blocks{.blocks = 2, .shared_bytes = 64};
  EXPECT_EQ(satisfied_threads<check_shared>(this->backend(), two_blocks), warps ? 512U : 2U);
  EXPECT_EQ(satisfied_threads<check_shared_wide>(this->backend(), two_blocks), warps ? 2048U : 2U);
}

TYPED_TEST(Launch, ABlockCanHaveAllOfTheSharedMemory) {
  const auto& backend = this->backend();
  const launch_config grid = small_grid<TypeParam>(backend.traits().max_shared_bytes);
  EXPECT_EQ(satisfied_threads<check_shared>(backend, grid), grid.blocks * grid.threads);
}

TYPED_TEST(Launch, OccupancyFallsAsSharedMemoryGrows) {
  const auto& backend = this->backend();
  const auto resident = [&](std::size_t shared_bytes) {
    return backend.template attributes<check_shared>(TypeParam::lanes, shared_bytes)
        .resident_blocks;
  };
  EXPECT_EQ(resident(backend.traits().max_shared_bytes), backend.traits().multiprocessors);
  EXPECT_GE(resident(0), backend.traits().multiprocessors);
}

TYPED_TEST(Launch, AnEmptyGridIsNoLaunch) {
  EXPECT_EQ(satisfied_threads<check_shared>(this->backend(), {.blocks = 0}), 0U);
  EXPECT_EQ(this->backend().telemetry().launches, 0U);
}

TYPED_TEST(Launch, RefusesImpossibleShapesAndStillWorks) {
  const auto& backend = this->backend();
  const auto launching = [&](launch_config config) {
    return [&backend, config] { satisfied_threads<check_shared>(backend, config); };
  };
  const std::size_t too_much = backend.traits().max_shared_bytes + 1;
  EXPECT_TRUE(throws(errc::invalid_argument, "33 threads", launching({.threads = 33})));
  EXPECT_TRUE(throws(errc::invalid_argument, "kernel's (256)", launching({.threads = 512})));
  EXPECT_TRUE(throws(errc::limit_exceeded, "shared memory", launching({.shared_bytes = too_much})));
  if (TypeParam::lanes > 1) {
    EXPECT_TRUE(throws(errc::overflow, "threads in the grid", launching({.blocks = UINT64_MAX})));
  }
  EXPECT_TRUE(throws(errc::invalid_argument, "max_wave_blocks",
                     [] { return TypeParam{{.max_wave_blocks = 0}}; }));
  EXPECT_EQ(satisfied_threads<check_shared>(backend, {1, TypeParam::lanes, 8}), TypeParam::lanes);
}

TYPED_TEST(Launch, HostThreadsCanShareABackend) {
  constexpr unsigned rounds = 20;
  const launch_config grid = small_grid<TypeParam>(64);
  std::array<uint64_t, 4> totals{};
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (uint64_t& total : totals) {
    threads.emplace_back([copy = this->backend(), grid, &total] {
      for (unsigned i = 0; i < rounds; ++i) total += satisfied_threads<check_shared>(copy, grid);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const uint64_t total : totals) EXPECT_EQ(total, rounds * grid.blocks * grid.threads);
  EXPECT_EQ(this->backend().telemetry().launches, rounds * totals.size());
  EXPECT_EQ(this->backend().bytes_in_use(), 0U);
}

/// Each step moves every cell a long way round a ring, into another block's hands, and adds 1. The
/// loop ends when the data says so: no thread is told the number of steps.
struct circulate {
  static constexpr uint64_t cells = 5003;
  static constexpr uint64_t stride = 1237;
  static constexpr uint64_t step_unit = uint64_t{1} << 32U;
  uint64_t* rings;  // Two of them, read and written in turn.
  uint64_t* blocks;
  uint64_t goal;

  template <class C>
  VYRE_HOST_DEVICE bool operator()(C& ctx, uint64_t step) const {
    const uint64_t* from = rings + step % 2 * cells;
    uint64_t* to = rings + (step + 1) % 2 * cells;
    if (ctx.global_thread() == 0) *blocks = ctx.blocks();
    if (from[0] / step_unit == goal) return false;
    for (uint64_t i = ctx.global_thread(); i < cells; i += ctx.grid_threads()) {
      to[i] = from[(i + stride) % cells] + step_unit;
    }
    return true;
  }
};

/// Runs the loop for `steps` steps, checks every cell, and returns the number of blocks.
template <class Backend>
uint64_t check_circulation(const Backend& backend, loop_config config, uint64_t steps) {
  constexpr uint64_t cells = circulate::cells;
  std::vector<uint64_t> start(2 * cells + 1);
  for (uint64_t i = 0; i < cells; ++i) start[i] = i;
  auto memory = to_device(backend, start);

  const telemetry before = backend.telemetry();
  backend.loop(config, circulate{memory.data(), memory.data() + 2 * cells, steps});
  EXPECT_EQ(backend.telemetry() - before, telemetry{.launches = 1});

  const auto end = to_host(backend, memory);
  uint64_t wrong = 0;
  for (uint64_t i = 0; i < cells; ++i) {
    const uint64_t expected =
        (i + steps * circulate::stride) % cells + steps * circulate::step_unit;
    if (end[steps % 2 * cells + i] != expected) ++wrong;
  }
  EXPECT_EQ(wrong, 0U) << "after " << steps << " steps";
  return end.back();
}

TYPED_TEST(Loop, EachStepSeesAllOfTheOneBefore) {
  const auto& backend = this->backend();
  for (const uint64_t steps : {0, 1, 2, 101}) {
    EXPECT_GE(check_circulation(backend, {.threads = TypeParam::lanes}, steps),
              backend.traits().multiprocessors);
  }
}

TYPED_TEST(Loop, TheGridIsCappedByPolicyAndBySharedMemory) {
  const auto& backend = this->backend();
  const backend_traits traits = backend.traits();
  EXPECT_EQ(check_circulation(backend, {.max_blocks = 1}, 3), 1U);
  EXPECT_EQ(check_circulation(backend, {.shared_bytes = traits.max_shared_bytes}, 3),
            traits.multiprocessors);
  EXPECT_TRUE(throws(errc::invalid_argument, "max_blocks",
                     [&] { check_circulation(backend, {.max_blocks = 0}, 3); }));
}

}  // namespace
}  // namespace vyre::test
