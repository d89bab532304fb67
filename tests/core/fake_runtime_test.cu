// What the GPU backends, and the runtime's choice of one, do on machines that are not at hand.
#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <thread>

#include <vyre/backends/gpu/bulk_runner.hpp>

#include "core/fake_runtime.cuh"
#include "support/errors.hpp"
#include "try_gpu.hpp"

namespace vyre::test {
namespace {

class FakeMachine : public ::testing::Test {
  void SetUp() override { machine = {}; }
};

TEST_F(FakeMachine, ABackendOnTheSecondDeviceNeverTouchesTheFirst) {
  {
    const fake_backend gpu{{.device = 1}};
    const buffer<int> pinned{gpu, 1, pinned_host};
    buffer<int> word{gpu, 1};
    gpu.fill_bytes(word.view(), 0);
    gpu.loop({}, no_steps{});
    EXPECT_EQ(to_host(gpu, word)[0], 0);
  }
  EXPECT_EQ(machine.contexts, std::set{1});
  EXPECT_EQ(machine.current, 0);
}

TEST_F(FakeMachine, ABusyDeviceIsAnErrorAndNoOtherStandsIn) {
  machine.busy = {1};
  EXPECT_TRUE(throws(errc::backend_failure, "opening device 1",
                     [] { return fake_backend{{.device = 1}}; }));
  EXPECT_TRUE(machine.contexts.empty());
}

/// The barrier words of two loops from each of several threads, which run one after another.
std::set<const std::uint32_t*> words_of_threads(cudaStream_t stream, std::size_t threads) {
  machine.launches.clear();
  const fake_backend gpu{stream};
  for (std::size_t thread = 0; thread < threads; ++thread) {
    std::thread{[&] {
      gpu.loop({}, no_steps{});
      gpu.loop({}, no_steps{});
    }}.join();
  }
  std::set<const std::uint32_t*> words;
  for (const fake_launch& launch : machine.launches) {
    EXPECT_EQ(*launch.barrier, 0U);
    words.insert(launch.barrier);
  }
  return words;
}

TEST_F(FakeMachine, EachThreadOnADefaultStreamHasItsOwnBarrierWord) {
  constexpr std::size_t many = detail::gpu::barrier_words<fake_runtime>::words_in_page + 3;
  EXPECT_EQ(words_of_threads(cudaStreamPerThread, many).size(), many);
  EXPECT_EQ(words_of_threads(nullptr, 3).size(), 3U);
  EXPECT_EQ(words_of_threads(cudaStreamLegacy, 3).size(), 1U);
}

TEST_F(FakeMachine, ALoopThatCannotBeCooperativeIsOneBlock) {
  const fake_backend gpu;
  gpu.loop({}, no_steps{});
  machine.drops_resident_launches = true;
  gpu.loop({}, no_steps{});
  ASSERT_EQ(machine.launches.size(), 2U);
  EXPECT_TRUE(machine.launches[0].is_resident);
  EXPECT_EQ(machine.launches[0].blocks, 8U);
  EXPECT_EQ(machine.launches[1].blocks, 1U);
  EXPECT_EQ(machine.launches[1].grid_blocks, 1U);
}

struct open_runner : detail::gpu::bulk_runner<fake_runtime> {
  using bulk_runner::bulk_runner;
  using bulk_runner::run;
};

TEST_F(FakeMachine, ABulkPrimitiveFailsOnlyForItsOwnErrors) {
  open_runner runner{fake_backend{}};
  machine.last_error = cudaErrorMemoryAllocation;
  EXPECT_NO_THROW(runner.run([](void*, std::size_t&, cudaStream_t) { return machine.last_error; }));
  EXPECT_TRUE(throws(errc::out_of_memory, "bulk primitive", [&] {
    runner.run([](void*, std::size_t&, cudaStream_t) { return cudaErrorMemoryAllocation; });
  }));
}

backend_options asking_for_the_gpu() {
  backend_options options;
  options.choice = backend_choice::cuda;
  return options;
}

TEST_F(FakeMachine, TheCommandPassesOverAGpuThatDoesNotWorkUnlessAskedForIt) {
  const struct {
    std::function<void()> spoil;
    errc code;
    const char* remedy;
  } cases[] = {
      {[] { machine.devices = 0; }, errc::no_device, "check the driver"},
      {[] { machine.busy = {0}; }, errc::backend_failure, "the process that holds the device"},
      {[] { machine.free_bytes = 0; }, errc::out_of_memory, "free memory on the device"},
      {[] { machine.has_kernel_images = false; }, errc::backend_failure, "CUDA_ARCHITECTURES"}};
  for (const auto& each : cases) {
    SCOPED_TRACE(each.remedy);
    machine = {};
    EXPECT_TRUE(detail::try_gpu<fake_backend>({}));
    each.spoil();
    EXPECT_FALSE(detail::try_gpu<fake_backend>({}));
    EXPECT_TRUE(throws(each.code, each.remedy,
                       [] { return detail::try_gpu<fake_backend>(asking_for_the_gpu()); }));
  }
}

TEST_F(FakeMachine, TheCommandPassesOverAGpuThatIsNearlyFull) {
  machine.free_bytes = std::size_t{20} << 20U;
  EXPECT_FALSE(detail::try_gpu<fake_backend>({}));
  backend_options modest;
  modest.budget = 1U << 20U;
  EXPECT_TRUE(detail::try_gpu<fake_backend>(modest));
  EXPECT_TRUE(detail::try_gpu<fake_backend>(asking_for_the_gpu()));
}

TEST_F(FakeMachine, TheCommandTakesTheDeviceOfItsOptionOrOfItsPlace) {
  backend_options options;
  options.place_on_node = 3;
  EXPECT_EQ(detail::try_gpu<fake_backend>(options).value().device_ordinal(), 1);
  EXPECT_EQ(machine.contexts, std::set{1});
  options.device = 2;
  EXPECT_TRUE(throws(errc::no_device, "no device 2",
                     [&] { return detail::try_gpu<fake_backend>(options); }));
}

}  // namespace
}  // namespace vyre::test
