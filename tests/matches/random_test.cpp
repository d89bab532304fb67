// Seeded patterns with all of Perl's syntax that a matcher takes. PCRE2 is the oracle.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "matches/random_cases.hpp"
#include "scan/in_records.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MatchRandom);

TYPED_TEST(MatchRandom, BlocksLinesAndColumnsAgreeWithPcre2) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count = seeds_for<TypeParam>(20, 3000);
  std::uint64_t compared = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    random_patterns random{seed};
    testing::Message account;
    std::vector<scan::rule> rules;
    for (std::size_t left = seed % 3 == 0 ? 1 + random.below(6) : 1; left > 0; --left) {
      rules.push_back(random.rule(static_cast<std::uint32_t>(random.below(4))));
      rules.back().by_line = random.below(4) == 0;
      account << '/' << rules.back().pattern << '/' << rules.back().flags << rules.back().by_line
              << ' ';
    }
    std::vector<std::string> texts(1 + random.below(5));
    for (std::string& text : texts) text = random.text();
    SCOPED_TRACE(account << "seed " << seed << " on " << testing::PrintToString(texts));
    perl_matches in_column;
    perl_matches in_block;
    if (!find_with_oracle(rules, texts, in_column)) continue;
    ASSERT_TRUE(find_with_oracle(rules, {texts[0]}, in_block));

    scan::matcher matcher{backend, rules, {perl_engines[random.below(3)], random.below(9)}};
    const device_column column{backend, pieces(texts.begin(), texts.end()), seed};
    try {
      ASSERT_EQ(fetch(backend, matcher.groups(to_device(backend, texts[0]))), in_block);
      ASSERT_EQ(fetch(backend, matcher.groups(column.view())), in_column);
      ASSERT_EQ(fetch(backend, matcher.matches(column.view())), without_groups(in_column));
      ASSERT_EQ(matcher.count(column.view()), in_column.size());
      ++compared;
    } catch (const error& fault) {
      ASSERT_EQ(fault.code(), errc::limit_exceeded) << fault.what();
    }
  }
  EXPECT_GE(compared, count * 99 / 100);
}

TYPED_TEST(MatchRandom, LongCountsAgreeWithPcre2) {
  const auto& backend = this->backend();
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(10, 500); ++seed) {
    random_patterns random{seed};
    auto [rule, text] = random.long_counts();
    rule.by_line = seed % 3 == 0;
    SCOPED_TRACE(testing::Message{} << '/' << rule.pattern << '/' << rule.flags << " seed "
                                    << seed);
    const std::vector<std::string> texts{text, random.long_counts().second};
    perl_matches expected;
    ASSERT_TRUE(find_with_oracle({rule}, texts, expected));
    const device_column column{backend, pieces(texts.begin(), texts.end()), seed};
    scan::matcher matcher{
        backend, {rule}, {.chunk_bytes = seed % 2 == 0 ? 1000 : random.below(100)}};
    ASSERT_EQ(fetch(backend, matcher.groups(column.view())), expected);
  }
}

}  // namespace
}  // namespace vyre::test
