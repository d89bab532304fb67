// The small types that need no backend: span, size arithmetic, telemetry, interning and errors.
#include <gtest/gtest.h>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/interner.hpp>
#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/span.hpp>
#include <vyre/core/telemetry.hpp>

#include "support/errors.hpp"

namespace vyre::test {
namespace {

static_assert(std::is_trivially_copyable_v<span<int>>);
static_assert(std::is_convertible_v<span<int>, span<const int>>);
static_assert(std::is_convertible_v<std::span<int>, span<int>>);
static_assert(std::is_convertible_v<span<int>, std::span<int>>);
static_assert(std::is_convertible_v<std::vector<int>, span<const int>>);
static_assert(!std::is_convertible_v<std::vector<int>, span<int>>);
static_assert(!std::is_convertible_v<span<const int>, span<int>>);
static_assert(!std::is_convertible_v<const std::vector<int>&, span<int>>);
static_assert(!std::is_convertible_v<std::vector<unsigned>&, span<int>>);
static_assert(std::is_same_v<decltype(span{std::string_view{}}), span<const char>>);

TEST(Span, ViewsAndSlices) {
  std::array numbers{10, 11, 12, 13};
  const span all{numbers};
  const auto elements = [](span<const int> part) { return std::vector(part.begin(), part.end()); };
  all[3] = 14;
  EXPECT_EQ(all.size_bytes(), sizeof numbers);
  EXPECT_EQ(elements(all.first(2)), (std::vector{10, 11}));
  EXPECT_EQ(elements(all.subspan(2)), (std::vector{12, 14}));
  EXPECT_EQ(elements(all.subspan(1, 2)), (std::vector{11, 12}));
  EXPECT_TRUE(all.subspan(4).empty());
  EXPECT_TRUE(span<int>{}.empty());
}

TEST(Checked, ReachesTheLimitAndRefusesToPassIt) {
  using detail::checked_add;
  using detail::checked_mul;
  EXPECT_EQ(checked_add(UINT64_MAX - 1, 1, "sum"), UINT64_MAX);
  EXPECT_EQ(checked_mul(UINT64_MAX / 3, 3, "product"), UINT64_MAX);
  EXPECT_EQ(checked_mul(UINT64_MAX, 0, "product"), 0U);
  EXPECT_TRUE(throws(errc::overflow, "sum: ", [] { return checked_add(UINT64_MAX, 1, "sum"); }));
  EXPECT_TRUE(throws(errc::overflow, "4294967296 * 4294967296",
                     [] { return checked_mul(1ULL << 32U, 1ULL << 32U, "product"); }));
}

TEST(Checked, RoundsUpWithoutWrapping) {
  EXPECT_EQ(detail::ceil_div(0U, 4U), 0U);
  EXPECT_EQ(detail::ceil_div(8U, 4U), 2U);
  EXPECT_EQ(detail::ceil_div(UINT64_MAX, 2U), 1ULL << 63U);
  EXPECT_EQ(detail::round_up(9U, 4U), 12U);
  EXPECT_EQ(detail::round_up(12U, 4U), 12U);
}

TEST(Telemetry, SubtractsEveryField) {
  const telemetry later{11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22};
  const telemetry earlier{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  EXPECT_EQ(later - earlier, (telemetry{10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10}));
}

TEST(Interner, NumbersSequencesAsTheyFirstAppear) {
  // Lengths vary, each is a prefix of many others, and the first is empty.
  const auto key = [](std::uint32_t id) { return std::vector<std::uint32_t>(id % 9, id / 9); };
  detail::interner table;
  EXPECT_EQ(table.find({}), detail::interner::absent);
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 0; id < 3000; ++id) {
    const std::uint32_t expected = id != 0 && id % 9 == 0 ? 0 : table.size();
    ids.push_back(table.intern(key(id)));
    ASSERT_EQ(ids.back(), expected);
  }
  for (std::uint32_t id = 0; id < 3000; ++id) {
    ASSERT_EQ(table.find(key(id)), ids[id]);
    ASSERT_EQ(std::vector(table[ids[id]].begin(), table[ids[id]].end()), key(id));
  }
  EXPECT_EQ(table.find(key(3001)), detail::interner::absent);
}

TEST(Error, CutsALongNameBetweenCharacters) {
  for (std::size_t before = 196; before <= 200; ++before) {
    const std::string start(before, 'a');
    const std::string kept = before == 196 ? start + "😀" : start;
    EXPECT_EQ(detail::in_quotes(start + "😀😀"), '\'' + kept + "...'");
  }
}

TEST(Error, GivesPlaceCauseAndRemedy) {
  const error placed{errc::syntax, "rule 3", "it is wrong", "mend it"};
  EXPECT_STREQ(placed.what(), "rule 3: it is wrong. Fix: mend it.");
  EXPECT_STREQ((error{errc::io, "", "it is gone", "find it"}.what()), "it is gone. Fix: find it.");
  EXPECT_EQ(placed.item(), std::nullopt);
  EXPECT_EQ(placed.at_item(3).item(), 3U);
  EXPECT_EQ(placed.at_item(3).code(), errc::syntax);
}

}  // namespace
}  // namespace vyre::test
