// Seeded random rules: their automata keep the stated invariants and agree with the oracles.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/scan/program.hpp>

#include "naive_oracle.hpp"
#include "random_patterns.hpp"
#include "simulate.hpp"

#ifdef VYRE_HAS_HYPERSCAN
#include "hyperscan_oracle.hpp"
#endif

namespace vyre::test {
namespace {

using automata::nfa;

void expect_invariants(const nfa& rule) {
  ASSERT_EQ(rule.follow_offsets.size(), rule.size() + 1);
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const automata::position& each = rule.positions[index];
    EXPECT_TRUE(each.symbols.any());
    EXPECT_TRUE(each.accepts || !rule.follow(index).empty());
    EXPECT_TRUE(!each.symbols[automata::text_end] || (rule.looks_ahead && each.accepts));
    EXPECT_TRUE(!each.symbols[automata::text_begin] || each.starts);
    std::uint32_t least = 0;
    for (const auto [first, last] : rule.follow(index)) {
      ASSERT_TRUE(least <= first && first <= last && last < rule.size());
      for (std::uint32_t to = first; to <= last; ++to) EXPECT_FALSE(rule.positions[to].starts);
      least = last + 2;
    }
  }
}

TEST(RegexRandom, AgreesWithTheNaiveOracle) {
  std::size_t texts = 0;
  std::size_t matched = 0;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    pattern_generator random{seed};
    const std::vector<random_rule> rules = random.rules(1 + (seed % 4));
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(rules));
    const scan::program program = scan::compile(plain_rules(rules));
    for (const auto& unit : program.contents().by_rank) expect_invariants(unit.ends);
    for (const std::string& text : texts_for(random, rules, seed % 2 == 0)) {
      const match_list expected = naive_matches(rules, text);
      ASSERT_EQ(simulate(program, text), expected) << ::testing::PrintToString(text);
      ++texts;
      if (!expected.empty()) ++matched;
    }
  }
  EXPECT_GT(matched, texts / 3);
}

TEST(RegexRandom, ReductionsKeepEveryEnd) {
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    pattern_generator random{seed};
    const std::vector<random_rule> rules = random.rules(1);
    const nfa whole = resolve_assertions(build_nfa(lowered(rules[0].rule)));
    const nfa reduced = scan::compile({rules[0].rule}).contents().by_rank[0].ends;
    for (const std::string& text : texts_for(random, rules, false)) {
      ASSERT_EQ(simulate(reduced, text), simulate(whole, text)) << "seed " << seed << '\n'
                                                                << describe(rules);
    }
  }
}

// A lone CR is left out, since `$` holds before one.
TEST(RegexRandom, ByLineIsEachLineOnItsOwn) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    pattern_generator random{seed};
    const std::vector<random_rule> rules = random.rules(1);
    scan::rule rule = rules[0].rule;
    std::erase(rule.flags, 'H');
    const scan::program alone = scan::compile({rule});
    rule.by_line = true;
    std::string text;
    match_list expected;
    for (std::string line : texts_for(random, rules, true)) {
      std::erase_if(line, [](char byte) { return byte == '\n' || byte == '\r'; });
      for (const auto& [end, id] : simulate(alone, line))
        expected.emplace_back(text.size() + end, id);
      text += line + (text.size() % 2 == 0 ? "\n" : "\r\n");
    }
    ASSERT_EQ(simulate(scan::compile({rule}), text), expected) << "seed " << seed << '\n'
                                                               << describe(rules);
  }
}

TEST(RegexRandom, AgreesWithHyperscan) {
#ifdef VYRE_HAS_HYPERSCAN
  constexpr std::uint64_t seeds = 400;
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    pattern_generator random{seed, {.depth = 2, .long_repeat = 20}};
    const std::vector<random_rule> rules = random.rules(1);
    hyperscan_oracle hyperscan{plain_rules(rules)};
    if (!hyperscan.refusal().empty()) continue;
    ++compared;
    const scan::program program = scan::compile(plain_rules(rules));
    for (const std::string& text : texts_for(random, rules, true)) {
      ASSERT_EQ(simulate(program, text), hyperscan.matches(text))
          << "seed " << seed << '\n'
          << describe(rules) << ::testing::PrintToString(text);
    }
  }
  EXPECT_GT(compared, seeds / 2);
#else
  GTEST_SKIP() << "Hyperscan was not found";
#endif
}

}  // namespace
}  // namespace vyre::test
