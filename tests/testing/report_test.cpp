// What cross_check says when two backends disagree. The two here differ only in their budget, which
// the callables use to tell them apart.
#include <gtest/gtest.h>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/testing/cross_check.hpp>

#include "support/errors.hpp"

namespace vyre::test {
namespace {

template <class Run>
testing::cross_check_result check(const Run& run, testing::cross_check_options options = {}) {
  return testing::cross_check(cpu_backend{{.budget = 1}}, cpu_backend{{.budget = 2}}, run, options);
}

/// The report when the first backend gives `a` and the second `b`.
template <class T>
std::string report(const T& a, const T& b) {
  const auto pick = [&](const auto& backend, std::uint64_t) {
    return backend.budget() == 1 ? a : b;
  };
  return check(pick, {.runs = 1}).message;
}

TEST(CrossCheck, RunsEachSeedOnBothBackends) {
  std::vector<std::uint64_t> seeds;
  const auto result =
      check([&](const auto&, std::uint64_t seed) { return seeds.emplace_back(seed); },
            {.first_seed = 5, .runs = 2});
  EXPECT_TRUE(result);
  EXPECT_EQ(result.message, "cpu and cpu agree on 2 seeds");
  EXPECT_EQ(seeds, (std::vector<std::uint64_t>{5, 5, 6, 6}));
}

TEST(CrossCheck, StopsAtTheFirstSeedThatDiffers) {
  const auto result = check(
      [](const auto& backend, std::uint64_t seed) { return seed < 7 ? 0 : backend.budget(); });
  EXPECT_FALSE(result);
  EXPECT_EQ(result.failed_seed, 7U);
  EXPECT_EQ(result.message, "seed 7: result is 1 on cpu and 2 on cpu");
}

TEST(CrossCheck, NamesThePartThatDiffers) {
  using nested = std::tuple<int, std::vector<std::vector<std::uint8_t>>>;
  EXPECT_EQ(report(nested{1, {{1}, {2, 3, 4}}}, nested{1, {{1}, {2, 9, 9}}}),
            "seed 0: result.get<1>[1][1] is 3 on cpu and 9 on cpu");
  EXPECT_EQ(report(std::vector{1, 2}, std::vector{1, 2, 3}),
            "seed 0: result.size() is 2 on cpu and 3 on cpu");
  EXPECT_EQ(report(std::optional{errc::syntax}, std::optional<errc>{}),
            "seed 0: result.has_value() is 1 on cpu and 0 on cpu");
  EXPECT_EQ(report(std::optional{errc::syntax}, std::optional{errc::unsupported}),
            "seed 0: result is 2 on cpu and 3 on cpu");
}

TEST(CrossCheck, ShowsPlainStructsAsBytes) {
  struct plain {
    std::uint8_t low, high;
  };
  EXPECT_EQ(report(plain{1, 0xAB}, plain{1, 2}),
            "seed 0: result is bytes 01 ab on cpu and bytes 01 02 on cpu");
}

TEST(CrossCheck, ComparesFloatingPointByBits) {
  EXPECT_EQ(report(std::nan(""), std::nan("")), "cpu and cpu agree on 1 seeds");
  EXPECT_EQ(report(0.0, -0.0), "seed 0: result is 0 on cpu and -0 on cpu");
}

TEST(CrossCheck, ReportsAnExceptionWithItsSeed) {
  const auto result = check(
      [](const auto& backend, std::uint64_t seed) { return buffer<char>{backend, seed}.size(); });
  EXPECT_EQ(result.failed_seed, 2U);
  EXPECT_TRUE(result.message.starts_with("seed 2: cpu threw: allocating 2 bytes")) << result;
}

TEST(CrossCheck, RefusesToCheckNothing) {
  EXPECT_TRUE(throws(errc::invalid_argument, "runs", [] {
    return check([](const auto&, std::uint64_t seed) { return seed; }, {.runs = 0});
  }));
}

}  // namespace
}  // namespace vyre::test
