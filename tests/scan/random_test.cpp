// Seeded random rules on random text: every engine, lane word and chunk size must agree with the
// one-lane CPU backend, with a naive matcher, and with Hyperscan where it is installed.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"
#include "in_records.hpp"
#include "regex/naive_oracle.hpp"
#include "regex/random_patterns.hpp"
#include "regex/simulate.hpp"
#include "support/differential.hpp"

#ifdef VYRE_HAS_HYPERSCAN
#include "regex/hyperscan_oracle.hpp"
#endif

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanRandom);

struct setting {
  scan::options choices;
  tuning policy;
  std::size_t skew;
};

setting random_setting(pattern_generator& random, plan_choice plan) {
  constexpr std::array<std::uint64_t, 7> chunk_sizes{0, 1, 16, 32, 48, 128, 400};
  return {{plan.engine, chunk_sizes[random.below(chunk_sizes.size())], plan.filter},
          random.below(4) == 0 ? tuning::standard : tuning::tiny,
          random.below(2) == 0 ? 0 : random.below(200)};
}

/// The matches of any text, by some means other than the scanner.
using oracle = std::function<match_list(std::string_view)>;

/// Scans with each engine that applies: as a block, as a stream, and cut into records. Holds every
/// result against the oracle, and returns the last block's.
template <class Backend>
match_list scan_with_every_engine(const Backend& backend, pattern_generator& random,
                                  const std::vector<scan::rule>& rules, const std::string& text,
                                  const oracle& matches_of) {
  const scan::program program = scan::compile(rules);
  const match_list expected = matches_of(text);
  const std::size_t most_records = random.below(2) == 0 ? 4 : 40;
  const pieces records = cut_at_random(text, random.below(most_records), random.below(1000));
  std::vector<match_list> by_record;
  for (const std::string_view record : records) by_record.push_back(matches_of(record));

  match_list found;
  for (const plan_choice plan : every_plan) {
    const setting with = random_setting(random, plan);
    const bool counts_too = random.below(3) == 0;
    const std::uint64_t seed = random.below(1000);
    const auto scanner = make_scanner_if_it_fits(backend, program, with.choices, with.policy);
    if (!scanner) continue;
    SCOPED_TRACE(describe(plan) + ", chunks of " + std::to_string(with.choices.chunk_bytes) +
                 ", skew " + std::to_string(with.skew));
    const device_text input{backend, text, with.skew};
    found = pairs_of(backend, scanner->find_all(input).view());
    EXPECT_EQ(found, expected);
    if (counts_too) {
      EXPECT_EQ(scanner->count(input), expected.size());
      EXPECT_EQ(to_host(backend, scanner->count_by_id(input)), counts_by_id(program, expected));
    }
    // Each piece and each column costs a whole pipeline, so only some of the engines get them.
    if (seed >= (is_simulated<Backend> ? 250 : 500)) continue;
    const auto stream = open_stream(*scanner);
    const pieces cut = cut_at_random(text, seed % (is_simulated<Backend> ? 3 : 7), seed);
    EXPECT_EQ(matches_in(backend, *stream, cut), expected);
    if (counts_too) {
      EXPECT_EQ(counts_in(backend, *stream, cut, program.ids().size()),
                counts_by_id(program, expected));
    }
    if (const auto columns = open_records(*scanner)) {
      expect_records(backend, *columns, program, records, by_record, seed);
    }
  }
  return found;
}

TYPED_TEST(ScanRandom, EnginesAgreeWithTheNaiveMatcher) {
  EXPECT_TRUE(agrees_with_cpu(
      this->backend(), scaled<TypeParam>(240), [](const auto& backend, std::uint64_t seed) {
        pattern_generator random{seed};
        const std::vector<random_rule> rules = random.rules(1 + random.below(6));
        // Nothing, next to nothing, and either side of the sizes at which rows and chunks end.
        constexpr std::array<std::size_t, 14> sizes{0,  1,  2,   15,  16,  17,  31,
                                                    32, 33, 127, 128, 129, 257, 500};
        const std::string text = random.text(rules, sizes[seed % sizes.size()], seed % 3 != 0);
        SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(rules));
        return scan_with_every_engine(
            backend, random, plain_rules(rules), text,
            [&](std::string_view part) { return naive_matches(rules, part); });
      }));
}

TYPED_TEST(ScanRandom, ManyRulesShareWarps) {
  EXPECT_TRUE(agrees_with_cpu(
      this->backend(), scaled<TypeParam>(4), [](const auto& backend, std::uint64_t seed) {
        pattern_generator random{seed, {.depth = 2, .long_repeat = 20, .utf8 = seed % 2 == 1}};
        const std::vector<random_rule> rules = random.rules(320);
        const std::string text = random.text(rules, 150);
        SCOPED_TRACE("seed " + std::to_string(seed));
        return scan_with_every_engine(
            backend, random, plain_rules(rules), text,
            [&](std::string_view part) { return naive_matches(rules, part); });
      }));
}

std::string random_loop(pattern_generator& random) {
  constexpr std::array bodies{"a",         ".",      "aa",     "[ab]{3}", "a{5}", "a{2}|a{4}",
                              "a{2}|a{3}", "ab|a",   "..",     "a?b?",    "[^c]", "a{19}",
                              "a{2,3}b?",  "(aa)*b", "\\w\\B", "a{33}|b", ".a.",  "a+b+"};
  return std::string{"(?:"} + bodies[random.below(bodies.size())] +
         (random.below(2) == 0 ? ")*" : ")+");
}

// Loops with heads before them, bridges between them and tails after them.
std::string random_looping_pattern(pattern_generator& random) {
  constexpr std::array heads{"^", "^", "x", "x.{20}", "^a", "\\bb", "x|^b"};
  constexpr std::array links{"", "b", "c", "a{3}", ".{0,9}", "a{21}"};
  constexpr std::array tails{"c", "b", "$", "a{40}c", "\\b", "b.{0,30}c", "c|bb"};
  std::string pattern =
      std::string{"(?:"} + heads[random.below(heads.size())] + ')' + random_loop(random);
  while (random.below(3) == 0) {
    pattern += links[random.below(links.size())];
    pattern += random_loop(random);
  }
  return pattern + "(?:" + tails[random.below(tails.size())] + ')';
}

TYPED_TEST(ScanRandom, StatesOutliveManyChunks) {
  EXPECT_TRUE(agrees_with_cpu(this->backend(), scaled<TypeParam>(120, TypeParam::lanes / 2),
                              [](const auto& backend, std::uint64_t seed) {
                                pattern_generator random{seed};
                                std::vector<scan::rule> rules;
                                std::string trace = "seed " + std::to_string(seed);
                                for (std::size_t count = 1 + random.below(3); count > 0; --count) {
                                  rules.push_back({static_cast<std::uint32_t>(random.below(4)),
                                                   random_looping_pattern(random), "sV"});
                                  trace += '\n' + rules.back().pattern;
                                }
                                std::string text;
                                while (text.size() < 1200) {
                                  text.append(random.below(random.below(3) == 0 ? 8 : 700), 'a');
                                  text += "bbcxx"[random.below(5)];
                                }
                                SCOPED_TRACE(trace);
                                return scan_with_every_engine(
                                    backend, random, rules, text,
                                    [program = scan::compile(rules)](std::string_view part) {
                                      return simulate(program, part);
                                    });
                              }));
}

TYPED_TEST(ScanRandom, EnginesAgreeWithHyperscan) {
#ifdef VYRE_HAS_HYPERSCAN
  std::uint64_t compared = 0;
  const std::uint64_t seeds = scaled<TypeParam>(60);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    // Hyperscan refuses most assertions inside a pattern.
    pattern_generator random{
        seed, {.depth = 2, .assertions = seed % 2 == 0, .utf8 = false, .empty_matches = false}};
    const std::vector<random_rule> rules = random.rules(3);
    const std::string text = random.text(rules, 1000);
    const auto expected = hyperscan_matches(plain_rules(rules), text);
    if (!expected) continue;
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(rules));
    scan_with_every_engine(this->backend(), random, plain_rules(rules), text,
                           [&](std::string_view part) {
                             // Hyperscan would compile the rules again for each record.
                             return part == text ? *expected : naive_matches(rules, part);
                           });
    ++compared;
  }
  EXPECT_GE(compared, seeds / 2);
#else
  GTEST_SKIP() << "Hyperscan is not installed";
#endif
}

}  // namespace
}  // namespace vyre::test
