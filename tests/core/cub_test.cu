// Where CUB needs care: errors that others left behind, and counts that do not fit in an `int`.
#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/backends/cuda_bulk.cuh>

#include "support/backends.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

class Cub : public backend_test<cuda_backend> {};

TEST_F(Cub, AnErrorLeftByTheCallerIsNotItsOwn) {
  auto values = to_device(backend(), std::vector<std::uint64_t>{1, 2, 3});
  void* memory = nullptr;
  ASSERT_EQ(cudaMalloc(&memory, std::size_t{1} << 50U), cudaErrorMemoryAllocation);
  bulk{backend()}.exclusive_scan(values.view(), values.view());
  EXPECT_EQ(to_host(backend(), values), (std::vector<std::uint64_t>{0, 1, 3}));
}

TEST_F(Cub, AScanPastFourBillionElementsIsRightOrRefused) {
  constexpr std::size_t size = (std::size_t{1} << 32U) + 7;
  if (backend().free_bytes() < 2 * size) GTEST_SKIP() << "it needs 8 GiB on the device";
  buffer<std::uint8_t> ones{backend(), size};
  backend().fill_bytes(ones.view(), 1);
  const auto scan = [&] { bulk{backend()}.exclusive_scan(ones.view(), ones.view()); };
  if (CUB_VERSION < 200700) {
    EXPECT_TRUE(throws(errc::limit_exceeded, "CUDA 12.8", scan));
    return;
  }
  scan();
  EXPECT_EQ(to_host(backend(), ones.view().subspan(size - 2)), (std::vector<std::uint8_t>{5, 6}));
}

TEST(CubCount, IsRefusedWhereItWouldNarrow) {
  constexpr std::size_t first_too_large = std::size_t{1} << 31U;
  const auto count_for_older_cub = [](std::size_t count) {
    return detail::cuda::cub_count<CUB_VERSION + 1>(count, "the call", "99.0");
  };
  EXPECT_EQ(count_for_older_cub(first_too_large - 1), INT32_MAX);
  EXPECT_TRUE(throws(errc::limit_exceeded, "compile with CUDA 99.0",
                     [&] { return count_for_older_cub(first_too_large); }));
  EXPECT_EQ(detail::cuda::cub_count<CUB_VERSION>(4 * first_too_large, "", ""), 4 * first_too_large);
}

}  // namespace
}  // namespace vyre::test
