// The fiber backends exist to expose kernels that break the contract. Each kernel here breaks it in
// one way, and must be refused or give a visibly wrong answer.
#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

using std::uint32_t;

constexpr uint32_t poison = 0xCDCDCDCD;

VYRE_BACKEND_SUITE(Faults);

/// Whether the kernel is refused with this message, and the backend works afterwards.
template <class Backend, class Kernel>
::testing::AssertionResult faults(const Backend& backend, const std::string& fragment,
                                  const Kernel& kernel) {
  auto refused = throws(errc::kernel_fault, fragment,
                        [&] { backend.launch(small_grid<Backend>(16), kernel); });
  const auto sums = each_thread<unsigned>(backend, [](auto& ctx) { return ctx.reduce_add(1U); });
  EXPECT_EQ(sums, std::vector(sums.size(), Backend::lanes));
  return refused;
}

TYPED_TEST(Faults, DivergentCollectivesNameTheirLine) {
  const std::string place = "faults_test.cpp:" + std::to_string(__LINE__ + 2);
  const auto kernel = [](auto& ctx) {
    if (ctx.lane() == 3) ctx.sync_warp();
    if (ctx.lane() != 3) ctx.sync_warp();
  };
  EXPECT_TRUE(faults(this->backend(), place, kernel));
}

TYPED_TEST(Faults, WarpsAtDifferentBarriers) {
  const auto kernel = [](auto& ctx) {
    if (ctx.warp() == 1) ctx.sync_block();
    ctx.sync_block();
  };
  EXPECT_TRUE(faults(this->backend(), "warps of a block", kernel));
}

TYPED_TEST(Faults, LanesThatReturnBeforeACollective) {
  EXPECT_TRUE(faults(this->backend(), "5 lanes of warp 0 returned", [](auto& ctx) {
    if (ctx.lane() >= 5) ctx.sync_block();
  }));
}

TYPED_TEST(Faults, MisalignedAndMisplacedLoads) {
  alignas(16) static const std::array<char, 32> text{};
  static vector16 outside;
  EXPECT_TRUE(faults(this->backend(), "multiple of 4", [](auto& ctx) {
    ctx.load_readonly(reinterpret_cast<const uint32_t*>(text.data() + 2));
  }));
  EXPECT_TRUE(faults(this->backend(), "outside the block's shared memory",
                     [](auto& ctx) { ctx.copy_async(&outside, &outside); }));
}

TYPED_TEST(Faults, LoopThreadsThatDisagree) {
  const auto body = [](auto& ctx, std::uint64_t step) { return step < 2 || ctx.thread() != 7; };
  EXPECT_TRUE(throws(errc::kernel_fault, "step 2", [&] { this->backend().loop({}, body); }));
}

TYPED_TEST(Faults, AWarpThatLeavesALoopStepBeforeABarrier) {
  const auto body = [](auto& ctx, std::uint64_t /*step*/) {
    if (ctx.warp() != 0) ctx.sync_block();
    return false;
  };
  EXPECT_TRUE(throws(errc::kernel_fault, "the end of the loop's step",
                     [&] { this->backend().loop({}, body); }));
}

TYPED_TEST(Faults, AnExceptionInAKernelReachesTheCaller) {
  const auto kernel = [](auto& ctx) {
    ctx.sync_block();
    if (ctx.global_thread() == 100) throw std::out_of_range{"from a fiber"};
    ctx.sync_block();
  };
  EXPECT_THROW(this->backend().launch(small_grid<TypeParam>(), kernel), std::out_of_range);
}

TYPED_TEST(Faults, NewMemoryIsPoisoned) {
  const auto& backend = this->backend();
  EXPECT_EQ(to_host(backend, buffer<uint32_t>{backend, 3}), std::vector(3, poison));
  const auto read_then_write = [](auto& ctx) {
    auto* word = reinterpret_cast<uint32_t*>(ctx.shared());
    const uint32_t found = *word;
    ctx.sync_block();
    *word = 0;
    return found;
  };
  const auto found = each_thread<uint32_t>(backend, read_then_write, small_grid<TypeParam>(4));
  EXPECT_EQ(found, std::vector(found.size(), poison));
}

TYPED_TEST(Faults, ACopyLandsNoEarlierThanItsWait) {
  static const vector16 source{{1, 2, 3, 4}};
  const auto peek = [](auto& ctx) {
    auto* mine = reinterpret_cast<vector16*>(ctx.shared()) + ctx.thread();
    *mine = {};
    ctx.copy_async(mine, &source);
    ctx.template wait_copies<0>();
    const uint32_t uncommitted = mine->word[0];
    ctx.commit_copies();
    ctx.template wait_copies<1>();
    const uint32_t pending = mine->word[0];
    ctx.template wait_copies<0>();
    return std::array{uncommitted, pending, mine->word[0]};
  };
  using seen = std::array<uint32_t, 3>;
  const launch_config warp{1, TypeParam::lanes, TypeParam::lanes * sizeof(vector16)};
  EXPECT_EQ(each_thread<seen>(this->backend(), peek, warp)[0], (seen{poison, poison, 1}));
}

TYPED_TEST(Faults, TheSeedAloneDecidesTheOrderOfThreads) {
  const auto order = [](std::uint64_t seed) {
    uint32_t next = 0;
    const auto draw = [counter = &next](auto& ctx) {
      return ctx.atomic_add(counter, 1, memory_order::relaxed, memory_scope::block);
    };
    return each_thread<uint32_t>(TypeParam{{.seed = seed}}, draw, {1, 2 * TypeParam::lanes});
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
  EXPECT_FALSE(std::ranges::is_sorted(order(0)));
}

}  // namespace
}  // namespace vyre::test
