// The contract of pinned buffers and of copies beside the stream, and what a handle can be told of
// its launches.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

#include "core/grid.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

struct add_one {
  span<std::uint32_t> values;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    for (auto index = ctx.global_thread(); index < values.size(); index += ctx.grid_threads()) {
      ++values[index];
    }
  }
};

VYRE_BACKEND_SUITE(CopyQueue);

TYPED_TEST(CopyQueue, PinnedBuffersAreHostMemoryOutsideTheBudget) {
  std::optional<TypeParam> capped{typename TypeParam::options{.budget = 16}};
  buffer<std::uint32_t> host{*capped, 1000, pinned_host};
  std::fill_n(host.data(), host.size(), 7U);
  EXPECT_EQ(capped->telemetry(), (telemetry{.pinned_allocations = 1}));
  EXPECT_EQ(capped->bytes_in_use(), 0U);
  EXPECT_EQ(capped->reads_in_place(host.data()), !TypeParam::name.starts_with("cpu"));
  EXPECT_TRUE(throws(errc::out_of_memory, "no room",
                     [&] { return buffer<char>{*capped, std::size_t{1} << 63U, pinned_host}; }));
  capped.reset();
  EXPECT_EQ(to_host(this->backend(), to_device(this->backend(), host)).back(), 7U);
}

TYPED_TEST(CopyQueue, FillsOneBufferWhileAKernelWorksOnAnother) {
  const auto& backend = this->backend();
  const std::vector<std::uint32_t> values = scrambled<std::uint32_t>(5000);
  buffer<std::uint32_t> host{backend, values.size(), pinned_host};
  std::copy(values.begin(), values.end(), host.data());
  buffer<std::uint32_t> busy = to_device(backend, values);
  buffer<std::uint32_t> filled{backend, values.size()};
  backend.synchronize();

  typename TypeParam::copy_queue queue{backend};
  const telemetry before = backend.telemetry();
  backend.launch({}, add_one{busy.view()});
  queue.copy_to_device_async(host, filled.view());
  queue.wait();
  EXPECT_EQ(backend.telemetry() - before, (telemetry{.launches = 1,
                                                     .synchronisations = 1,
                                                     .transfers_to_device = 1,
                                                     .bytes_to_device = 20'000}));
  backend.launch({}, add_one{filled.view()});
  EXPECT_TRUE(to_host(backend, filled) == to_host(backend, busy));
  EXPECT_EQ(to_host(backend, filled).back(), values.back() + 1);
}

TYPED_TEST(CopyQueue, TakesCopiesFromHostThreadsAndWaitsWhenItGoes) {
  const auto& backend = this->backend();
  constexpr std::size_t part = 4096;
  const std::vector<std::uint8_t> values = scrambled<std::uint8_t>(4 * part);
  buffer<std::uint8_t> device{backend, values.size()};
  backend.synchronize();
  {
    typename TypeParam::copy_queue queue{backend};
    EXPECT_TRUE(throws(errc::invalid_argument, "copy",
                       [&] { queue.copy_to_device_async(values, device.view().first(1)); }));
    std::vector<std::jthread> threads;
    for (std::size_t first = 0; first < values.size(); first += part) {
      threads.emplace_back([&, first] {
        queue.copy_to_device_async({values.data() + first, part},
                                   device.view().subspan(first, part));
      });
    }
  }
  EXPECT_TRUE(to_host(backend, device) == values);
}

VYRE_BACKEND_SUITE(Footprint);

TYPED_TEST(Footprint, HoldsTheMostThatOneHandlesLaunchesTook) {
  const auto& backend = this->backend();
  detail::kernel_footprint most;
  TypeParam watched = backend;
  watched.report_launches_to(&most);
  watched.launch({.shared_bytes = 512}, add_one{});
  watched.launch({.shared_bytes = 64}, add_one{});
  backend.launch({.shared_bytes = 1024}, add_one{});
  EXPECT_EQ(most.shared_bytes, 512U);
  EXPECT_EQ(most.registers, backend.template attributes<add_one>(0, 0).registers);
  EXPECT_LE(most.registers, backend.traits().max_thread_registers);
}

}  // namespace
}  // namespace vyre::test
