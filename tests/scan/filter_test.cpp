// The filter's own paths: counted gaps, hits with one end, unbuilt states, every hasher, full
// queues, and the sweeps that take over from it.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"
#include "in_records.hpp"
#include "regex/random_patterns.hpp"
#include "regex/simulate.hpp"
#include "support/differential.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanFilter);

constexpr scan::options filtered{.filter = scan::filter::on};

// Few and alike, so that they overlap, recur within a match, and begin one another.
constexpr std::array<const char*, 10> syllables{"ab", "abc", "ba", "cab", "Ab",
                                                "aa", "c-",  "x",  "bcd", "a\n"};

std::string random_word(pattern_generator& random, std::size_t most_syllables) {
  std::string word;
  for (std::size_t count = 1 + random.below(most_syllables); count > 0; --count) {
    word += syllables[random.below(syllables.size())];
  }
  return word;
}

std::string random_gap(pattern_generator& random) {
  constexpr std::array classes{".", "[^x]", "\\w", "[a-c]", "\\S", "[ a]", "a", "(?:ab)"};
  const std::string members = classes[random.below(classes.size())];
  if (random.below(6) == 0) return members + "*+?"[random.below(3)];
  const std::size_t least = random.below(3) == 0 ? random.below(12) : random.below(2);
  return members + '{' + std::to_string(least) + ',' + std::to_string(least + random.below(40)) +
         '}';
}

std::string random_sequence(pattern_generator& random, int depth) {
  constexpr std::array assertions{"\\b", "\\B", "$", "^", " ?", "\\Z"};
  std::string pattern;
  const std::size_t count = 1 + random.below(depth == 0 ? 3 : 7);
  for (std::size_t index = 0, sure_word = random.below(count); index < count; ++index) {
    const std::size_t kind = index == sure_word ? 0 : random.below(12);
    if (kind < 3) {
      pattern += random_word(random, 2);
    } else if (kind < 9 || (kind > 9 && depth == 0)) {
      pattern += random_gap(random);
    } else if (kind == 9) {
      pattern += assertions[random.below(assertions.size())];
    } else {
      pattern += "(?:" + random_sequence(random, depth - 1);
      pattern += '|' + random_sequence(random, depth - 1);
      pattern += std::array{")", ")", ")?", ")+"}[random.below(4)];
    }
  }
  return pattern;
}

std::string random_text(pattern_generator& random, std::size_t size) {
  std::string text;
  while (text.size() < size) {
    text += random_word(random, 6);
    if (random.below(3) == 0)
      text.append(random.below(random.below(4) == 0 ? 45 : 4), " ade"[random.below(4)]);
  }
  return text;
}

/// As a block, counted, as a stream and as records.
template <class Backend>
match_list expect_every_form(const Backend& backend, pattern_generator& random,
                             const std::vector<scan::rule>& rules, const std::string& text) {
  const scan::program program = scan::compile(rules);
  const match_list expected = simulate(program, text);
  scan::options choices = filtered;
  if (random.below(2) == 0) choices.chunk_bytes = 1 + random.below(100);
  const auto scanner = make_scanner(backend, program, choices,
                                    random.below(2) == 0 ? tuning::standard : tuning::tiny);
  const device_text input{backend, text, random.below(130)};
  const match_list found = pairs_of(backend, scanner->find_all(input).view());
  EXPECT_EQ(found, expected);
  EXPECT_EQ(to_host(backend, scanner->count_by_id(input)), counts_by_id(program, expected));

  const std::uint64_t seed = random.below(1000);
  const pieces cut = cut_at_random(text, random.below(is_simulated<Backend> ? 3 : 12), seed);
  EXPECT_EQ(matches_in(backend, *open_stream(*scanner), cut), expected);
  if (const auto columns = open_records(*scanner)) {
    std::vector<match_list> by_record;
    for (const std::string_view record : cut) by_record.push_back(simulate(program, record));
    expect_records(backend, *columns, program, cut, by_record, seed);
  }
  return found;
}

template <class Backend>
constexpr std::uint64_t filter_runs(std::uint64_t usual) {
  return scaled<Backend>(usual, Backend::lanes);
}

TYPED_TEST(ScanFilter, LiteralsAmongGapsAgreeWithASimulation) {
  EXPECT_TRUE(agrees_with_cpu(
      this->backend(), filter_runs<TypeParam>(400), [](const auto& backend, std::uint64_t seed) {
        pattern_generator random{seed};
        std::vector<scan::rule> rules;
        std::string trace = "seed " + std::to_string(seed);
        for (std::size_t count = 1 + random.below(5); count > 0; --count) {
          const auto id = static_cast<std::uint32_t>(random.below(8));
          const std::string flags = std::array{"", "", "s", "i", "m"}[random.below(5)];
          rules.push_back({id, random_sequence(random, 1), id == 7 ? flags + 'H' : flags});
          trace += "\n/" + rules.back().pattern + '/' + rules.back().flags;
        }
        SCOPED_TRACE(trace);
        return expect_every_form(backend, random, rules, random_text(random, 700));
      }));
}

// Rare words in a long and quiet text, so that sweeps sleep, wake, and hand open gaps on.
TYPED_TEST(ScanFilter, LongGapsAgreeWithASimulation) {
  EXPECT_TRUE(agrees_with_cpu(
      this->backend(), filter_runs<TypeParam>(300), [](const auto& backend, std::uint64_t seed) {
        constexpr std::array words{"QZX", "Jqj", "ZZZ", "XQZ"};
        constexpr std::array gaps{".*",           "(?s:.*)",    "[^#]+",   "(?s:.){9,}",
                                  "[^#!]*",       "\\s*",       ".{0,70}", "(?s:..)*",
                                  "(?:[^!]|!-)*", "(?s:.*)\\b", ".*\\s*",  "[^#]*#"};
        pattern_generator random{seed};
        std::vector<scan::rule> rules;
        std::string trace = "seed " + std::to_string(seed);
        for (std::size_t count = 1 + random.below(4); count > 0; --count) {
          std::string pattern = random.below(8) == 0 ? "^" : words[random.below(words.size())];
          for (std::size_t pieces = 1 + random.below(3); pieces > 0; --pieces) {
            pattern += gaps[random.below(gaps.size())];
            pattern += random.below(8) == 0 ? std::array{"$", "!", "\\d"}[random.below(3)]
                                            : words[random.below(words.size())];
          }
          const auto id = static_cast<std::uint32_t>(random.below(6));
          rules.push_back({id, pattern, id == 5 ? "H" : ""});
          trace += "\n/" + pattern + '/';
        }
        std::string text;
        while (text.size() < (is_simulated<TypeParam> ? 1500U : 6000U)) {
          text.append(random.below(random.below(3) == 0 ? 700 : 12), "e -"[random.below(3)]);
          text += random.below(3) == 0
                      ? std::array{"\n", "#", "!", "!-", "7", "QZ"}[random.below(6)]
                      : words[random.below(words.size())];
        }
        SCOPED_TRACE(trace);
        return expect_every_form(backend, random, rules, text);
      }));
}

TYPED_TEST(ScanFilter, WordsOfEveryLengthAtEveryAlignment) {
  EXPECT_TRUE(agrees_with_cpu(
      this->backend(), filter_runs<TypeParam>(64), [](const auto& backend, std::uint64_t seed) {
        pattern_generator random{seed};
        const std::string text = random_text(random, 1500);
        std::vector<scan::rule> rules;
        for (std::uint32_t id = 0; id < 30; ++id) {
          const std::size_t length = 1 + seed % 16 + random.below(id % 10 == 9 ? 140 : 4);
          // The first two are the text's own ends.
          const std::size_t last = text.size() - length;
          std::string word = text.substr(id < 2 ? id * last : random.below(last), length);
          if (id % 4 == 3) word[random.below(length)] = 'd';
          if (seed % 2 == 1 && id % 3 == 1) word = "\\b" + word + (id % 2 == 0 ? "\\B" : "$");
          rules.push_back({id, word, id % 3 == 0 ? "i" : ""});
        }
        SCOPED_TRACE("seed " + std::to_string(seed));
        return expect_every_form(backend, random, rules, text);
      }));
}

TYPED_TEST(ScanFilter, AnEmptyMatchAtTheHeadOfARecordIsFoundOnce) {
  pattern_generator random{2};
  for (int round = 0; round < 4; ++round) {
    expect_every_form(this->backend(), random, {{1, "\\b", "V"}, {2, "ab"}}, "ab-ab ab");
  }
}

template <class Backend>
scan::work_report work_to_count(const Backend& backend, any_scanner& scanner,
                                const std::string& text, std::uint64_t expected) {
  scanner.count_work();
  EXPECT_EQ(scanner.count(device_text{backend, text}), expected);
  return scanner.take_work();
}

TYPED_TEST(ScanFilter, NearMissesCostOnlyTheirRuleAndTheirStretch) {
  const auto& backend = this->backend();
  const std::size_t size = is_simulated<TypeParam> ? 3000 : 300'000;
  const scan::program program = scan::compile({{1, "0000\\d*[^0-9a]"}, {2, "cat"}, {3, "dog\\d"}});
  const auto scanner = make_scanner(backend, program, filtered, tuning::tiny);
  ASSERT_TRUE(scanner->plan()[0].filtered);
  // Each zero is a hit that runs to the end of the text.
  const std::string zeros = "cat dog1 " + std::string(size, '0') + "! cat";
  const scan::work_report alone = work_to_count(backend, *scanner, zeros, 4);
  ASSERT_FALSE(alone.by_id.empty());
  EXPECT_EQ(alone.by_id[0].id, 1U);
  EXPECT_LT(alone.steps, 200 * size);
  for (const scan::rule_work& other : std::span{alone.by_id}.subspan(1))
    EXPECT_LT(other.steps, 1000U);
  const auto steps_amid = [&](std::size_t times) {
    const std::string calm(times * size, '.');
    return work_to_count(backend, *scanner, calm + zeros + calm, 4).by_id[0].steps;
  };
  EXPECT_LT(steps_amid(40), 3 * steps_amid(10) / 2);

  scanner->reserve({zeros.size()});
  buffer<scan::match> list{backend, 4};
  buffer<scan::scan_status> status{backend, 1};
  for (const std::string& text : {zeros, std::string{"00000! cat cat dog2"}}) {
    const device_text input{backend, text};
    const telemetry before = backend.telemetry();
    scanner->find_all_async(input, list.view(), status.data());
    EXPECT_EQ((backend.telemetry() - before).synchronisations, 0U);
    EXPECT_EQ(pairs_of(backend, list.view()), simulate(program, text));
  }
}

TYPED_TEST(ScanFilter, AShortLiteralInALongerWindowIsComparedOnce) {
  const auto& backend = this->backend();
  std::string text;
  while (text.size() < 11'000) text += "foo bar a1 ";
  const auto scanner = make_scanner(backend, scan::compile({{1, "foo"}, {2, "hello"}}), filtered);
  EXPECT_LT(work_to_count(backend, *scanner, text, 1000).steps, 5 * text.size());
}

TYPED_TEST(ScanFilter, WordsThatShareEveryWindowCostNoMoreThanTheirSum) {
  const auto& backend = this->backend();
  std::vector<scan::rule> rules;
  rules.reserve(100);
  for (std::uint32_t id = 0; id < 100; ++id) rules.push_back({id, std::string(id + 16, 'a') + 'b'});
  const auto scanner = make_scanner(backend, scan::compile(rules), filtered, tuning::tiny);
  std::string text;
  const std::size_t copies = is_simulated<TypeParam> ? 200 : 20'000;
  for (std::size_t copy = 0; copy < copies; ++copy) text += std::string(17, 'a') + 'b';
  EXPECT_LT(work_to_count(backend, *scanner, text, 2 * copies).steps,
            8 * rules.size() * text.size());
}

TYPED_TEST(ScanFilter, AHardStretchMayPassTwoGibibytes) {
  if (TypeParam::lanes > 1 || std::getenv("VYRE_LONG_TESTS") == nullptr) {
    GTEST_SKIP() << "one lane takes half a minute; set VYRE_LONG_TESTS";
  }
  const cpu_backend one_thread{{.threads = 1}};
  std::string text((std::size_t{1} << 31U) + 1000, '.');
  text.replace(0, 1, "e").replace(text.size() - 9, 9, "Quizzical");
  EXPECT_EQ(make_scanner(one_thread, scan::compile({{1, "e.*Quizzical"}}), filtered)->count(text),
            1U);
}

TYPED_TEST(ScanFilter, DenseHitsFillQueuesAndTiles) {
  const auto& backend = this->backend();
  pattern_generator random{1};
  std::vector<scan::rule> rules;
  rules.reserve(40);
  for (std::uint32_t id = 0; id < 40; ++id) {
    rules.push_back({id, std::string{syllables[id % 4]} + "[a-d]{0," + std::to_string(id) + '}'});
  }
  const scan::program program = scan::compile(rules);
  const std::string text = random_text(random, is_simulated<TypeParam> ? 600 : 20'000);
  EXPECT_EQ(matches_in(backend, *make_scanner(backend, program, filtered), text),
            simulate(program, text));
}

}  // namespace
}  // namespace vyre::test
