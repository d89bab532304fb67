// Each operation on an NFA keeps its matches, as the plain simulation finds them.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "automata/dfa.hpp"
#include "automata/sparse_nfa.hpp"
#include "random_patterns.hpp"
#include "simulate.hpp"

namespace vyre::test {
namespace {

using automata::nfa;

/// Calls `check(nfa, text, its ends)` for random rules that can match.
template <class Check>
void for_random_nfas(Check check) {
  for (std::uint64_t seed = 0; seed < 400 && !::testing::Test::HasFailure(); ++seed) {
    pattern_generator random{seed};
    const std::vector<random_rule> rules = random.rules(1);
    SCOPED_TRACE(describe(rules));
    const nfa source = resolve_assertions(build_nfa(lowered(rules[0].rule)));
    if (source.size() == 0) continue;
    for (const std::string& text : texts_for(random, rules, false))
      check(source, text, simulate(source, text));
  }
}

TEST(Toolkit, DroppingDominatedEdgesAndMergingKeepTheEnds) {
  for_random_nfas([](const nfa& source, const std::string& text, const end_list& ends) {
    EXPECT_EQ(simulate(automata::sparse_nfa{source}, text), ends);
    const std::array<automata::nfa_union::member, 2> twice{{{&source, 0}, {&source, 1}}};
    nfa merged = automata::nfa_union{twice, 0}.merged;
    merged.looks_ahead = source.looks_ahead;
    EXPECT_EQ(simulate(merged, text), ends);
  });
}

TEST(Toolkit, ReversingTurnsEveryEdge) {
  for_random_nfas([](const nfa& source, const std::string& /*text*/, const end_list& /*ends*/) {
    const nfa back = reversed(source);
    ASSERT_EQ(back.edge_count(), source.edge_count());
    const std::uint32_t last = source.size() - 1;
    for (std::uint32_t from = 0; from <= last; ++from) {
      EXPECT_EQ(back.positions[last - from].starts, source.positions[from].accepts);
      source.for_each_successor(from, [&](std::uint32_t to) {
        EXPECT_TRUE(overlaps(automata::interval{last - from, last - from}, back.follow(last - to)));
      });
    }
  });
}

TEST(Toolkit, TheSearchDfaHasTheEndsBeforeAndAfterMinimising) {
  std::size_t built = 0;
  for_random_nfas([&](const nfa& source, const std::string& text, const end_list& ends) {
    const automata::nfa_union alone{std::array{automata::nfa_union::member{&source, 7}}, 1U << 20};
    std::uint64_t work = 0;
    auto table = search_dfa(alone, automata::byte_classes{alone.merged}, {300, 1U << 20}, work);
    if (!table) return;
    ++built;
    for (int round = 0; round < 2; ++round, minimise(*table)) {
      end_list found;
      for (std::uint32_t offset = 0, state = 0; offset <= text.size() + 1; ++offset) {
        state = table->target(state, table->class_of[symbol_ending_at(text, offset)]);
        if (table->outputs[state] != 0) found.push_back(source.looks_ahead ? offset - 1 : offset);
      }
      EXPECT_EQ(found, ends);
    }
  });
  EXPECT_GT(built, 500U);
}

TEST(Toolkit, ByteClassesAreTheFewestThatTellThePositionsApart) {
  const nfa source = resolve_assertions(build_nfa(lowered({1, "[a-m][h-z]x"})));
  const automata::byte_classes classes{source};
  EXPECT_EQ(classes.size(), 5U + 3U);
  EXPECT_EQ(classes.by_symbol()['n'], classes.by_symbol()['z']);
  EXPECT_TRUE(
      std::ranges::equal(classes.within(source.positions[1].symbols), std::array{2U, 3U, 4U}));
}

}  // namespace
}  // namespace vyre::test
