// Scoring, ranking and mining against nested loops on the host.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

#include "induce/oracle.hpp"
#include "support/allocation_failures.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Induce);

using numbers = std::vector<std::uint32_t>;

template <class Backend>
using small_scorer = induce::scorer<Backend, small_waves<Backend>>;

template <class Backend>
std::pair<numbers, numbers> counts_of(const Backend& backend, small_scorer<Backend>& scorer,
                                      const pair_list& positives, const pair_list& negatives) {
  const induce::rule_counts counts = scorer.score(device_pairs{backend, positives}.view(),
                                                  device_pairs{backend, negatives}.view());
  return {to_host(backend, counts.positives), to_host(backend, counts.negatives)};
}

TYPED_TEST(Induce, OneChainCoversTheTwoGrandparentsOnEveryRun) {
  const TypeParam& backend = this->backend();
  const induce::fact_index index =
      index_of<std::uint32_t>(backend, {{{1, 2}, {2, 3}}, {{2, 4}, {3, 5}, {4, 6}}});
  small_scorer<TypeParam> scorer{backend, index};
  std::pair expected{numbers(16), numbers(16)};
  expected.first[1] = 2;
  EXPECT_EQ(induce::slot_of(induce::shape::chain, 0, 1, 2), 1U);
  EXPECT_EQ(counts_of(backend, scorer, {{1, 4}, {2, 5}}, {{7, 8}}), expected);
  EXPECT_EQ(counts_of(backend, scorer, {{1, 4}, {2, 5}}, {}), expected);
  EXPECT_EQ(counts_of(backend, scorer, {{1, 4}, {2, 5}}, {{7, 8}}), expected);
}

TYPED_TEST(Induce, ScoresEqualNestedLoops) {
  const TypeParam& backend = this->backend();
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(20, 200); ++seed) {
    const random_task task{seed};
    const induce::fact_index index = index_of(backend, task.relations);
    small_scorer<TypeParam> scorer{backend, index};
    const std::pair expected{naive_counts(task.relations, task.positives),
                             naive_counts(task.relations, task.negatives)};
    ASSERT_EQ(counts_of(backend, scorer, task.positives, task.negatives), expected)
        << "seed " << seed;
    ASSERT_EQ(counts_of(backend, scorer, task.negatives, task.positives),
              std::pair(expected.second, expected.first))
        << "seed " << seed;
  }
}

TYPED_TEST(Induce, IndexingAndScoringSendNothingToTheHost) {
  const TypeParam& backend = this->backend();
  const random_task task{1};
  const device_pairs examples{backend, task.positives};
  const telemetry before = backend.telemetry();
  const induce::fact_index index = index_of(backend, task.relations);
  small_scorer<TypeParam> scorer{backend, index};
  induce::rule_counts counts = scorer.score(examples.view());
  const telemetry warm = backend.telemetry();
  EXPECT_EQ((warm - before).transfers_to_host + (warm - before).synchronisations, 0U);
  scorer.score_async(examples.view(), examples.view(), counts.positives.view(),
                     counts.negatives.view());
  EXPECT_EQ(backend.telemetry() - warm, (telemetry{.launches = 1, .fills = 3}));
}

TYPED_TEST(Induce, ScratchGrowsWithTheCallsUnlessItWasReserved) {
  const TypeParam& backend = this->backend();
  const induce::fact_index index = index_of(backend, {{{1, 2}}});
  const auto bytes_gained = [&](small_scorer<TypeParam>& scorer) {
    EXPECT_EQ(counts_of(backend, scorer, {{1, 2}}, {}).first, (numbers{0, 1, 1, 1}));
    const std::uint64_t before = backend.bytes_in_use();
    EXPECT_EQ(counts_of(backend, scorer, pair_list(5, {1, 2}), {}).first, (numbers{0, 5, 5, 5}));
    return backend.bytes_in_use() - before;
  };
  small_scorer<TypeParam> scorer{backend, index};
  EXPECT_GT(bytes_gained(scorer), 0U);
  scorer.reserve(1);
  EXPECT_EQ(bytes_gained(scorer), 0U);
  const std::uint64_t reserved = backend.bytes_in_use();
  scorer.release();
  EXPECT_LT(backend.bytes_in_use(), reserved);
  EXPECT_GT(bytes_gained(scorer), 0U);
}

TYPED_TEST(Induce, RanksAsASortDoes) {
  const TypeParam& backend = this->backend();
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    std::mt19937_64 random{seed};
    const auto relations = static_cast<std::uint32_t>(1 + random() % 6);
    const std::uint64_t best = seed % 3 == 0 ? unlimited : random() % 8;
    const std::uint32_t values[] = {0, 0, 1, 2, UINT32_MAX};
    numbers positives;
    numbers negatives;
    std::vector<induce::ranked_rule> expected;
    for (std::uint32_t shape = 0; shape < 4; ++shape) {
      std::vector<induce::ranked_rule> rules;
      for (std::uint32_t slot = 0; slot < relations * relations; ++slot) {
        positives.push_back(values[random() % 5]);
        negatives.push_back(values[random() % 5]);
        if (positives.back() != 0)
          rules.push_back({static_cast<induce::shape>(shape), slot / relations, slot % relations,
                           positives.back(), negatives.back(), 0, 0, 0});
      }
      std::sort(rules.begin(), rules.end(), [](const auto& a, const auto& b) {
        return std::tie(b.positives, a.negatives, a.left, a.right) <
               std::tie(a.positives, b.negatives, b.left, b.right);
      });
      for (std::uint64_t place = 0; place < std::min<std::uint64_t>(rules.size(), best); ++place) {
        induce::ranked_rule& rule = expected.emplace_back(rules[place]);
        for (const auto& other : rules)
          rule.ties +=
              other.positives == rule.positives && other.negatives == rule.negatives ? 1 : 0;
        if (place + 1 < rules.size())
          std::tie(rule.next_positives, rule.next_negatives) =
              std::tie(rules[place + 1].positives, rules[place + 1].negatives);
      }
    }
    ASSERT_EQ(to_host(backend, induce::rank(backend, to_device(backend, positives),
                                            to_device(backend, negatives), best)),
              expected)
        << "seed " << seed;
  }
}

induce::mining_options options_for(std::uint64_t seed, const random_task& task) {
  if (seed % 3 == 0) return {.min_support = 0, .min_head_coverage = 0, .min_pca_confidence = 0};
  if (seed % 3 == 1)
    return {.min_support = 2, .min_head_coverage = 0.25, .min_pca_confidence = 0.2};
  return {.head = static_cast<std::uint32_t>(seed % task.relations.size())};
}

/// Returns their number.
template <class Backend>
std::uint64_t expect_naive_rules(const Backend& backend, const random_task& task,
                                 const induce::mining_options& options, std::uint64_t seed) {
  const std::vector<induce::mined_rule> expected = naive_rules(task.relations, options);
  EXPECT_EQ(to_host(backend, induce::mine<small_waves<Backend>>(
                                 backend, index_of(backend, task.relations), options)),
            expected)
      << "seed " << seed;
  return expected.size();
}

TYPED_TEST(Induce, MinedRulesEqualNestedLoops) {
  const TypeParam& backend = this->backend();
  std::uint64_t rules = 0;
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(6, 60); ++seed) {
    const random_task task{seed};
    induce::mining_options options = options_for(seed, task);
    options.object_identity = seed % 4 == 3;
    rules += expect_naive_rules(backend, task, options, seed);
  }
  EXPECT_GT(rules, 0U);
}

// Most relations have few facts, so their witnesses are listed. Two have enough for a table.
TYPED_TEST(Induce, RulesOfManyRelationsEqualNestedLoopsAlsoUnderObjectIdentity) {
  const TypeParam& backend = this->backend();
  std::uint64_t rules = 0;
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(4, 24); ++seed) {
    random_task task{seed};
    task.relations.resize(5 + seed % 11);
    for (pair_list& relation : task.relations) relation = task.some_pairs(task.random() % 4);
    for (int large = 0; seed % 4 < 2 && large < 2; ++large)
      task.relations[task.random() % task.relations.size()] = task.some_pairs(30);
    induce::mining_options options = options_for(seed, task);
    options.object_identity = seed % 2 == 1;
    rules += expect_naive_rules(backend, task, options, seed);
  }
  EXPECT_GT(rules, 0U);
}

TYPED_TEST(Induce, ObjectIdentityLeavesNothingOfLoops) {
  const TypeParam& backend = this->backend();
  EXPECT_TRUE(induce::mine<small_waves<TypeParam>>(backend, index_of(backend, {{{1, 1}}, {{1, 1}}}),
                                                   {.object_identity = true})
                  .empty());
}

// Every relation leads into one hub, and only the last has a rule through it.
TYPED_TEST(Induce, MiningTakesMemoryAndLaunchesByTheFactsNotByTheRelations) {
  if (is_simulated<TypeParam>)
    GTEST_SKIP() << "it needs the default policy, which is slow on fibers";
  const TypeParam& backend = this->backend();
  constexpr std::uint32_t count = induce::max_mined_relations;
  relation_list relations(count);
  for (std::uint32_t relation = 0; relation + 1 < count; ++relation)
    relations[relation] = {{relation + 1, 0}};
  relations.back() = {{1, 2}};
  const induce::fact_index index = index_of(backend, relations);
  const telemetry before = backend.telemetry();
  const std::vector<induce::mined_rule> rules = to_host(backend, induce::mine(backend, index));
  ASSERT_EQ(rules.size(), 3U);
  EXPECT_EQ(rules.back(),
            (induce::mined_rule{count - 1, induce::body_shape::chain, {0, 0}, {1, 1}, 1, 1, 1, 1}));
  EXPECT_LT((backend.telemetry() - before).launches, 40U);
  EXPECT_LT(backend.peak_bytes(), 16U << 20U);
}

// Each person is in a club of their own, and in one with everybody, so all pairs share a club.
TYPED_TEST(Induce, MiningDoesNotListAHubsPairsOneByOne) {
  const TypeParam& backend = this->backend();
  const std::uint64_t people = is_simulated<TypeParam> ? 12 : 1000;
  relation_list relations{{}, {{1, 2}}};
  for (std::uint64_t person = 1; person <= people; ++person)
    relations[0].insert(relations[0].end(), {{person, 0}, {person, people + person}});
  const std::vector<induce::mined_rule> rules =
      to_host(backend, induce::mine<small_waves<TypeParam>>(backend, index_of(backend, relations),
                                                            {.head = 1, .min_pca_confidence = 0}));
  ASSERT_EQ(rules.size(), 1U);
  EXPECT_EQ(rules[0].body_pairs, people * people);
  EXPECT_EQ(rules[0].pca_body_pairs, people);
  // Listing them would take a wave of ends, and so a synchronisation, for each person.
  EXPECT_LT(backend.telemetry().synchronisations, people + 20);
}

TYPED_TEST(Induce, AgreesWithOneLane) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), 5, [](const auto& backend, std::uint64_t seed) {
    const random_task task{1000 + seed};
    const induce::fact_index index = index_of(backend, task.relations);
    small_scorer<std::decay_t<decltype(backend)>> scorer{backend, index};
    return counts_of(backend, scorer, task.positives, task.negatives);
  }));
}

TYPED_TEST(Induce, MiningTakesSmallerWavesUnderABudget) {
  if (is_simulated<TypeParam>)
    GTEST_SKIP() << "it needs the default policy, which is slow on fibers";
  relation_list relations(3);
  for (std::uint64_t fact = 0; fact < 3000; ++fact)
    relations[fact % 3].emplace_back(fact * fact % 101, fact % 89);
  const induce::fact_index index = index_of(this->backend(), relations);
  const std::vector<induce::mined_rule> expected =
      to_host(this->backend(), induce::mine(this->backend(), index));
  const TypeParam capped{typename TypeParam::options{.budget = 600000}};
  EXPECT_GT(this->backend().peak_bytes(), 4 * capped.budget());
  EXPECT_FALSE(expected.empty());
  EXPECT_EQ(to_host(capped, induce::mine(capped, index)), expected);
}

TYPED_TEST(Induce, SaysWhatIsWrongWithItsInput) {
  const TypeParam& backend = this->backend();
  const device_pairs two{backend, {{1, 2}, {3, 4}}};
  const induce::pairs<> uneven{two.view().heads, two.view().tails.first(1)};
  EXPECT_TRUE(
      throws(errc::invalid_argument, "no candidates", [&] { return index_of(backend, {}); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "relation 1: its columns are of unequal length",
                     [&] { return induce::fact_index{backend, std::vector{two.view(), uneven}}; }));
  EXPECT_TRUE(throws(errc::limit_exceeded, "at most 65535", [&] {
    return induce::fact_index{backend, std::vector<induce::pairs<>>(65536)};
  }));

  const induce::fact_index wide{backend, std::vector<induce::pairs<>>(9000)};
  small_scorer<TypeParam> capped{TypeParam{typename TypeParam::options{.budget = 1U << 30U}}, wide};
  EXPECT_TRUE(throws(errc::out_of_budget, "the counts of 9000 relations take 2592000000 bytes",
                     [&] { return capped.score(two.view()); }));
  EXPECT_TRUE(throws(errc::limit_exceeded, "at most 8192",
                     [&] { return induce::mine<small_waves<TypeParam>>(backend, wide); }));

  const induce::fact_index index{backend, std::vector{two.view()}};
  small_scorer<TypeParam> scorer{backend, index};
  EXPECT_TRUE(throws(errc::invalid_argument, "negatives: its columns",
                     [&] { return scorer.score(two.view(), uneven); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "no relation 1", [&] {
    return induce::mine<small_waves<TypeParam>>(backend, index, {.head = 1});
  }));
  EXPECT_TRUE(throws(errc::invalid_argument, "min_pca_confidence", [&] {
    return induce::mine<small_waves<TypeParam>>(backend, index, {.min_pca_confidence = 2});
  }));
  EXPECT_TRUE(throws(errc::invalid_argument, "4 C^2", [&] {
    return induce::rank(backend, to_device(backend, numbers(8)), to_device(backend, numbers(8)), 1);
  }));
  EXPECT_EQ(to_host(backend, scorer.score(two.view()).positives), (numbers{0, 2, 2, 2}));
}

TYPED_TEST(Induce, SurvivesEachAllocationFailing) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "lanes make no difference to it";
  const relation_list relations{{{1, 2}, {1, 3}, {2, 4}, {3, 4}}, {{1, 4}}};
  const induce::fact_index kept = index_of(this->backend(), relations);
  EXPECT_TRUE(survives_allocation_failures(this->backend(), [&](const TypeParam& backend) {
    return [&, scorer = small_scorer<TypeParam>{backend, kept}]() mutable {
      const auto counts = counts_of(backend, scorer, relations[1], {});
      return std::pair{counts, to_host(backend, induce::mine<small_waves<TypeParam>>(
                                                    backend, index_of(backend, relations)))};
    };
  }));
}

}  // namespace
}  // namespace vyre::test
