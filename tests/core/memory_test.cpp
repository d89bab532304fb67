// The contract of memory: buffers, copies and fills, the budget, the caller's allocator, and the
// telemetry that counts them.
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/grid.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/limited_resource.hpp"

namespace vyre::test {
namespace {

using bytes = buffer<std::uint8_t>;

static_assert(!std::is_copy_constructible_v<bytes> && std::is_nothrow_move_assignable_v<bytes>);

VYRE_BACKEND_SUITE(Memory);

TYPED_TEST(Memory, RoundTripsAtEverySize) {
  for (const std::size_t size : {0, 1, 255, 16384, 16385, 3 << 20}) {
    // The source is a temporary, gone before the copy back.
    const bytes device = to_device(this->backend(), scrambled<std::uint8_t>(size));
    EXPECT_EQ(device.size(), size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(device.data()) % allocation_alignment, 0U);
    EXPECT_TRUE(to_host(this->backend(), device) == scrambled<std::uint8_t>(size)) << size;
  }
}

TYPED_TEST(Memory, FillsAndCopiesTouchOnlyTheirSpan) {
  const auto& backend = this->backend();
  const std::vector<std::uint16_t> head{1, 2};
  std::vector<std::uint16_t> result(7);
  buffer<std::uint16_t> device{backend, 7};
  const span<std::uint16_t> all = device.view();
  backend.fill_bytes(all, 0);
  backend.copy_to_device_async(head, all.first(2));
  backend.fill_bytes(all.subspan(3, 1), 0xAB);
  backend.copy_on_device(all.first(2), all.subspan(4, 2));
  backend.copy_to_host_async(all, result);
  backend.synchronize();
  EXPECT_EQ(result, (std::vector<std::uint16_t>{1, 2, 0, 0xABAB, 1, 2, 0}));
  EXPECT_EQ(backend.telemetry(), (telemetry{.fills = 2,
                                            .synchronisations = 1,
                                            .allocations = 1,
                                            .transfers_to_device = 1,
                                            .bytes_to_device = 4,
                                            .transfers_to_host = 1,
                                            .bytes_to_host = 14,
                                            .copies_on_device = 1}));
}

TYPED_TEST(Memory, AReadIsOneSynchronisation) {
  const auto& backend = this->backend();
  const auto device = to_device(backend, std::vector{1, 2, 3});
  const telemetry before = backend.telemetry();
  EXPECT_EQ(to_host(backend, device.view().subspan(1)), (std::vector{2, 3}));
  EXPECT_EQ(backend.telemetry() - before,
            (telemetry{.synchronisations = 1, .transfers_to_host = 1, .bytes_to_host = 8}));
}

TYPED_TEST(Memory, EmptyWorkCostsNothing) {
  const auto& backend = this->backend();
  auto nothing = to_device(backend, std::vector<int>{});
  backend.fill_bytes(nothing.view(), 1);
  EXPECT_TRUE(to_host(backend, nothing).empty());
  EXPECT_EQ(backend.telemetry(), telemetry{});
}

TYPED_TEST(Memory, RefusesACopyBetweenUnequalSpans) {
  bytes device{this->backend(), 3};
  std::vector<std::uint8_t> host(4);
  EXPECT_TRUE(throws(errc::invalid_argument, "has 4 elements and the destination 3",
                     [&] { this->backend().copy_to_device(host, device.view()); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "has 3 elements and the destination 4",
                     [&] { this->backend().copy_to_host(device.view(), host); }));
}

TYPED_TEST(Memory, MovingABufferHandsOverItsMemory) {
  const auto& backend = this->backend();
  bytes first{backend, 100};
  bytes second{backend, 20};
  const std::uint8_t* address = first.data();
  second = std::move(first);
  EXPECT_EQ(second.data(), address);
  EXPECT_EQ(backend.bytes_in_use(), 100U);
  second = {};
  EXPECT_EQ(backend.bytes_in_use(), 0U);
  EXPECT_EQ(backend.peak_bytes(), 120U);
  backend.reset_peak_bytes();
  EXPECT_EQ(backend.peak_bytes(), 0U);
}

TYPED_TEST(Memory, ABufferOutlivesItsBackend) {
  const auto survivor = to_device(TypeParam{}, std::vector{4, 5, 6});
  EXPECT_EQ(to_host(this->backend(), survivor), (std::vector{4, 5, 6}));
}

TYPED_TEST(Memory, CopiesOfABackendShareOneBudgetAndTelemetry) {
  const TypeParam backend{{.budget = 1000}};
  TypeParam copy;
  copy = backend;
  std::optional<bytes> most{std::in_place, backend, 999};
  const bytes rest{copy, 1};
  EXPECT_TRUE(throws(errc::out_of_budget, "1000 of the budget's 1000 bytes",
                     [&] { return bytes{copy, 1}; }));
  most.reset();
  EXPECT_EQ((bytes{copy, 999}.size()), 999U);
  copy.count_plan(false);
  backend.count_plan(true);
  EXPECT_EQ(backend.telemetry(), (telemetry{.allocations = 3, .plan_hits = 1, .plan_misses = 1}));
  EXPECT_EQ(backend.peak_bytes(), backend.budget());
}

TYPED_TEST(Memory, AbsurdSizesAreErrorsThatLeaveNoTrace) {
  const auto& backend = this->backend();
  EXPECT_TRUE(throws(errc::overflow, "buffer", [&] { return buffer<int>{backend, SIZE_MAX / 2}; }));
  EXPECT_TRUE(throws(errc::out_of_memory, "no room", [&] { return bytes{backend, SIZE_MAX}; }));
  EXPECT_EQ(backend.bytes_in_use(), 0U);
  EXPECT_EQ(backend.peak_bytes(), 0U);
}

TYPED_TEST(Memory, UsesTheCallersResourceAndSurvivesItsFailure) {
  const auto resource = std::make_shared<limited_resource>(this->backend().resource());
  const TypeParam backend{{.resource = resource}};
  resource->fail_after(1);
  {
    const bytes first{backend, 10};
    EXPECT_TRUE(throws(errc::out_of_memory, "20 bytes", [&] { return bytes{backend, 20}; }));
    const bytes third{backend, 30};
    EXPECT_EQ(resource->outstanding_bytes(), 40U);
    EXPECT_EQ(backend.bytes_in_use(), 40U);
  }
  EXPECT_EQ(resource->outstanding_bytes(), 0U);
}

/// An allocator with too little alignment.
struct offset_resource final : memory_resource {
  void* allocate(std::size_t /*bytes*/, void* /*stream*/) override { return storage + 16; }
  void deallocate(void* pointer, std::size_t /*bytes*/, void* /*stream*/) noexcept override {
    returned = pointer;
  }

  alignas(allocation_alignment) char storage[32]{};
  void* returned = nullptr;
};

TYPED_TEST(Memory, RefusesAMisalignedAllocation) {
  const auto resource = std::make_shared<offset_resource>();
  const TypeParam backend{{.resource = resource}};
  EXPECT_TRUE(throws(errc::invalid_argument, "misaligned", [&] { return bytes{backend, 1}; }));
  EXPECT_EQ(resource->returned, static_cast<void*>(resource->storage + 16));
}

TYPED_TEST(Memory, KnowsWhatKernelsCanReach) {
  const auto& backend = this->backend();
  const auto range = backend.trace("reaching");
  const bytes device{backend, 100};
  const std::vector<char> host(100);
  const auto refused = [&](const void* data, std::size_t size) {
    return throws(errc::unreachable_memory,
                  "the text: ", [&] { backend.require_reachable(data, size, "the text"); });
  };
  EXPECT_NO_THROW(backend.require_reachable(device.data() + 1, 99, "the text"));
  EXPECT_NO_THROW(backend.require_reachable(nullptr, 0, "the text"));
  EXPECT_TRUE(refused(nullptr, 1));
  EXPECT_NE(static_cast<bool>(refused(host.data(), 100)), backend.traits().reaches_host_memory);
}

}  // namespace
}  // namespace vyre::test
