// cross_check as a user would call it: one kernel, two backends in one file, and random input. A
// kernel that is right agrees at every lane count, and one that is not is caught.
#include <cstdint>
#include <random>
#include <vector>

#include "support/differential.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Differential);

/// A histogram of the low four bits, with one atomic for each warp and bin.
struct histogram {
  span<const std::uint32_t> values;
  std::uint32_t* bins;
  bool forgets_other_lanes;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t index = ctx.global_thread();
    for (unsigned bin = 0; bin < 16; ++bin) {
      const bool hit = index < values.size() && values[index] % 16 == bin;
      const unsigned hits = Context::popcount(ctx.ballot(hit));
      if (ctx.lane() == 0) {
        ctx.atomic_add(bins + bin, forgets_other_lanes ? unsigned{hit} : hits,
                       memory_order::relaxed, memory_scope::device);
      }
    }
  }
};

struct random_histogram {
  bool forgets_other_lanes;

  template <class Backend>
  std::vector<std::uint32_t> operator()(const Backend& backend, std::uint64_t seed) const {
    std::mt19937_64 random{seed};
    std::vector<std::uint32_t> host(random() % 500);
    for (std::uint32_t& value : host) value = static_cast<std::uint32_t>(random());

    const auto values = to_device(backend, host);
    buffer<std::uint32_t> bins{backend, 16};
    backend.fill_bytes(bins.view(), 0);
    backend.launch({detail::ceil_div(host.size(), Backend::lanes), Backend::lanes},
                   histogram{values.view(), bins.data(), forgets_other_lanes});
    return to_host(backend, bins);
  }
};

TYPED_TEST(Differential, ARightKernelAgrees) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 50, random_histogram{false}));
}

TYPED_TEST(Differential, AKernelThatIsRightOnlyAtOneLaneIsCaught) {
  const auto result = testing::cross_check(this->backend(), cpu_backend{}, random_histogram{true});
  EXPECT_FALSE(result);
  EXPECT_TRUE(result.message.starts_with("seed 0: result[")) << result;
  EXPECT_NE(result.message.find(TypeParam::name), std::string::npos) << result;
}

}  // namespace
}  // namespace vyre::test
