// The planner and the scratch layout, on the host, for a device the size of an H100.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "scan/engines/edge_split.hpp"
#include "scan/large_device.hpp"
#include "scan/plan/planner.hpp"
#include "support/errors.hpp"

namespace vyre::scan::detail {
namespace {

struct planned {
  explicit planned(const std::vector<rule>& list, engine wanted = engine::automatic)
      : rules{compile(list)},
        chosen{rules.contents(), large_device, {.engine = wanted, .filter = filter::off}} {}

  [[nodiscard]] const planned_group& only_group() const {
    EXPECT_EQ(chosen.groups.size(), 1U);
    return chosen.groups[0];
  }

  program rules;
  plan chosen;
};

std::vector<rule> random_words(std::uint32_t count, const std::string& suffix = "") {
  std::mt19937 random{count};
  std::vector<rule> words;
  for (std::uint32_t id = 0; id < count; ++id) {
    std::string word(10, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + random() % 26);
    words.push_back({id, word + suffix});
  }
  return words;
}

TEST(Planner, WordsGoInOneTableWhoseLayoutFollowsItsSize) {
  EXPECT_EQ(planned{random_words(10)}.only_group().table.layout, table_layout::direct);
  EXPECT_EQ(planned{random_words(100)}.only_group().table.layout, table_layout::classed);
  EXPECT_EQ(planned{random_words(3000)}.only_group().table.layout, table_layout::global);
}

TEST(Planner, ARuleWhoseDfaExplodesTakesTheNarrowestTeam) {
  const auto engine_for = [](int count) {
    return planned{{{0, "a.{" + std::to_string(count) + "}b"}}, engine::bit_parallel}
        .only_group()
        .chosen();
  };
  EXPECT_EQ((planned{{{0, "a.{3}b"}}}.only_group().chosen()), engine::table);
  EXPECT_EQ((planned{{{0, "a.{255}b"}}}.chosen.sweeps.size()), 1U);
  EXPECT_EQ(engine_for(254), engine::thread_word);
  EXPECT_EQ(engine_for(255), engine::warp_word);
  EXPECT_EQ(engine_for(4094), engine::warp_word);
  EXPECT_EQ(engine_for(4095), engine::multi_warp_word);
}

TEST(Planner, OneExplodingRuleDoesNotCostTheWordsTheirTable) {
  std::vector<rule> rules = random_words(3000);
  rules.insert(rules.begin() + 1500, {5000, "[a-m].{25}x"});
  const planned mixed{rules};
  ASSERT_EQ(mixed.chosen.groups.size(), 2U);
  EXPECT_EQ(mixed.chosen.groups[0].rules.size(), 3000U);
  EXPECT_EQ(mixed.chosen.groups[1].chosen(), engine::thread_word);
}

TEST(Planner, ATableWhoseStatesNeverMergeIsPassedOver) {
  EXPECT_EQ(planned{random_words(2, "(?s).*y")}.only_group().chosen(), engine::table);
  EXPECT_EQ(planned{random_words(6, "(?s).*y")}.only_group().chosen(), engine::thread_word);
  EXPECT_EQ((planned{{{0, "^(a{251})*b"}}}.only_group().chosen()), engine::thread_word);
  EXPECT_EQ((planned{{{0, "^(.{1000})*x", "s"}}, engine::bit_parallel}.only_group().chosen()),
            engine::warp_word);
}

TEST(Planner, AnIdOfManyWordsAndALoopIsOneLazyDfa) {
  std::vector<rule> rules = random_words(5000);
  rules.push_back({0, "qq[0-9]+z"});
  for (rule& each : rules) each.id = 0;
  EXPECT_EQ(planned{rules}.chosen.sweeps.size(), 1U);
}

TEST(Planner, RefusesAQuadraticTableOfJumps) {
  std::string pattern = "x(?:";
  for (int count = 0; count < 100'000; ++count) pattern += "a?b?";
  EXPECT_TRUE(test::throws(errc::limit_exceeded, "rule 7: ", [&] {
    planned{{{7, pattern + ")*y"}}, engine::bit_parallel};
  }));
}

TEST(Planner, ForcedTablesRefuseOnlyTheRulesThatFitNone) {
  try {
    const planned forced{{{0, "a.{9}b"}, {1, "a.{40}b"}, {2, "c.{9}d"}}, engine::table};
    FAIL();
  } catch (const error& failure) {
    ASSERT_EQ(failure.refusals().size(), 1U);
    EXPECT_EQ(failure.refusals()[0].item(), 1U);
  }
}

TEST(Planner, EachRuleGetsTheCheapestStepThatHasItsEdges) {
  const auto step_for = [](const char* pattern) {
    return edge_split{compile({{0, pattern}}).contents().by_rank[0].ends}.step();
  };
  EXPECT_EQ(step_for("a[bc].{5}d|efg"), step_kind::shift);
  EXPECT_EQ(step_for("a.{0,9}b+c.{2,5}d"), step_kind::skip);
  EXPECT_EQ(step_for("a(bc|de)f"), step_kind::general);
  EXPECT_EQ(step_for("a(bc)+d"), step_kind::general);
}

TEST(Planner, HistorySplitsARuleAtItsLoops) {
  const program rules = compile({{0, "abc.*de[^x]+fg{3}"}});
  const lookback past = profile_of(rules.contents(), 0).lookback;
  EXPECT_EQ(past.head_length, 3U);
  EXPECT_EQ(past.carriers, 4U);
  EXPECT_EQ(past.tail_length, 4U);
}

TEST(Planner, PositionsThatNeverMeetShareAGuess) {
  const auto guesses_for = [](const std::vector<rule>& rules) {
    return tables_for(compile(rules), {engine::warp_word, 0, filter::off})
               .groups.at(0)
               .needs.guess_count -
           1;
  };
  EXPECT_EQ(guesses_for(random_words(100, ".*y")), 1U);
  EXPECT_EQ(guesses_for({{0, "^(a{251})*b"}}), 1U);
  EXPECT_EQ(guesses_for({{0, "^(a{4}|b{6})*c"}}), 5U);
  EXPECT_EQ(guesses_for({{0, "a.*bc.*d"}}), 4U);
}

TEST(ScratchLayout, ManyGuessesStillLeaveManySegments) {
  const scan_needs needs{{{{10, 8, 20}, 8, 500, 16, 0}}, 128, 16, 0};
  EXPECT_GE((scratch_layout{needs, 1U << 30, 1U << 30}.groups[0].chunked.segment_count), 16U);
}

TEST(ScratchLayout, StaysUnderAQuarterOfTheTextPlus64Mebibytes) {
  std::mt19937_64 random{1};
  const auto up_to_bits = [&](unsigned bits) {
    const std::uint64_t bound = std::uint64_t{1} << (random() % bits);
    return bound + random() % bound;
  };
  for (int run = 0; run < 3000; ++run) {
    scan_needs needs{{}, 128, 135'168, run % 4 == 0 ? up_to_bits(20) : 0};
    for (std::uint64_t groups = up_to_bits(7); groups > 0; --groups) {
      const lookback past{static_cast<std::uint32_t>(up_to_bits(12)),
                          static_cast<std::uint32_t>(up_to_bits(12)),
                          static_cast<std::uint32_t>(random() % 3)};
      const std::uint64_t guesses = past.has_loops() ? 1 + up_to_bits(14) : 1;
      needs.groups.push_back({past, 4 * up_to_bits(12), static_cast<std::uint32_t>(guesses),
                              up_to_bits(18), 8U << 20});
    }
    if (run % 2 == 0) {
      const auto rules = static_cast<std::uint32_t>(up_to_bits(17));
      needs.sweeps = {
          rules, 4096, static_cast<std::uint32_t>(up_to_bits(17)), 5 * std::uint64_t{rules}, 3, 8,
          32768, 396};
    }
    const std::uint64_t size = up_to_bits(38);
    const scratch_layout layout{needs, size, size};
    ASSERT_LT(layout.bytes, size / 4 + (64U << 20)) << "run " << run;
    ASSERT_LE((scratch_layout{needs, random() % size, size}.bytes), layout.bytes) << "run " << run;
  }
}

TEST(Planner, ALoneLaneGivesHundredsOfBusyRulesToWords) {
  std::vector<rule> list;
  list.reserve(400);
  for (std::uint32_t id = 0; id < 400; ++id)
    list.push_back(
        {id, "[LIV].{" + std::to_string(2 + (id % 9)) + "}[GAS].{4}[DE]" + std::to_string(id)});
  plan_limits lone = large_device;
  lone.lanes = 1;
  lone.thread_shapes = thread_shapes<1, 64>;
  const auto plan_of = [&](std::size_t count) {
    const program rules = compile(std::span{list}.first(count));
    const plan chosen{rules.contents(), lone, {.filter = filter::off}};
    return std::pair{chosen.sweeps.size(), chosen.groups.size()};
  };
  EXPECT_EQ(plan_of(10).second, 0U);
  EXPECT_EQ(plan_of(400).first, 0U);
}

}  // namespace
}  // namespace vyre::scan::detail
