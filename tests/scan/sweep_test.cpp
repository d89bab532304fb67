// The sweeps' own paths: a cache that is too small, automata that share a workspace, many tracked
// positions, and sleep.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"
#include "in_records.hpp"
#include "regex/simulate.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanSweeps);

std::string random_letters(std::size_t size, std::string_view letters) {
  std::mt19937 random{1};
  std::string text;
  while (text.size() < size) text += letters[random() % letters.size()];
  return text;
}

template <class Backend>
void expect_swept(const Backend& backend, const std::vector<scan::rule>& rules,
                  const std::string& text, std::uint64_t chunk_bytes) {
  const scan::program program = scan::compile(rules);
  const match_list expected = simulate(program, text);
  ASSERT_FALSE(expected.empty());
  const auto scanner =
      make_scanner(backend, program, {scan::engine::lazy_dfa, chunk_bytes}, tuning::tiny);
  EXPECT_EQ(matches_in(backend, *scanner, text), expected);
  EXPECT_EQ(matches_in(backend, *open_stream(*scanner), cut_at_random(text, 2, 1)), expected);
}

TYPED_TEST(ScanSweeps, AnExplodingDfaOutlastsItsCacheAndItsFlushes) {
  expect_swept(this->backend(), {{1, "a.{20}b"}, {2, "abba"}},
               random_letters(is_simulated<TypeParam> ? 9000 : 100'000, "ab"), 0);
}

TYPED_TEST(ScanSweeps, ExplodingDfasLeaveRoomForOneOfManyStates) {
  const auto& backend = this->backend();
  if (TypeParam::lanes != 1) GTEST_SKIP() << "only a lone lane runs them one after another";
  std::vector<scan::rule> rules;
  rules.reserve(61);
  for (std::uint32_t id = 0; id < 60; ++id)
    rules.push_back({id, "a.{" + std::to_string(30 + id) + "}c"});
  rules.push_back({60, "[ab]{1200}"});
  const std::string text = random_letters(30'000, "ab");
  const auto scanner = make_scanner(backend, scan::compile(rules), {scan::engine::lazy_dfa});
  scanner->reserve({text.size()});
  EXPECT_EQ(matches_in(backend, *scanner, text).size(), text.size() - 1199);
  scanner->count_work();
  EXPECT_EQ(matches_in(backend, *scanner, text).size(), text.size() - 1199);
  const scan::work_report work = scanner->take_work();
  EXPECT_GT(work.by_id.front().steps, 3 * text.size());
  EXPECT_LT(std::ranges::find(work.by_id, 60U, &scan::rule_work::id)->steps, 4 * text.size());
}

TYPED_TEST(ScanSweeps, ACountWithoutAnUpperBoundKeepsOnlyItsOldestPath) {
  const auto& backend = this->backend();
  const std::string text =
      random_letters(20'000, std::string(40, 'a') + std::string(40, 'b') + "cd");
  for (const char* pattern :
       {"a[^c]{70,}c", "a[ab]{9,}", "(?:a[abd]{33,}b)+c", "b[ab]{5}[^c]{40,}\\B",
        "a[^c]{20}[ab]{20,}c|b.{9,}da", "c.{0,30}a[^d]{12,}?d."})
    expect_swept(backend, {{1, pattern}}, text.substr(0, 3000), 64);
  if (TypeParam::lanes != 1) return;
  const auto scanner =
      make_scanner(backend, scan::compile({{1, "a[^c]{70,}c"}}), {scan::engine::lazy_dfa});
  scanner->count_work();
  EXPECT_FALSE(matches_in(backend, *scanner, text).empty());
  EXPECT_LT(scanner->take_work().steps, 2 * text.size());
}

TYPED_TEST(ScanSweeps, RandomCountsAgreeWithTheOracleOnceTheCacheIsFull) {
  const std::array pieces{"a", "[ab]", "(?:ab|c)", "b*", "d?", "\\b", "(?:ba)+"};
  const std::array classes{".", "[^d]", "[abc]", "[^ ]"};
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count =
      number_from_environment("VYRE_RUNS", is_simulated<TypeParam> ? 2 : 40);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    std::mt19937_64 random{seed};
    std::vector<scan::rule> rules;
    for (std::uint64_t left = 1 + (seed % 3); left > 0; --left) {
      std::string pattern = "a";
      for (std::uint64_t counts = 1 + (random() % 2); counts > 0; --counts) {
        pattern += classes[random() % classes.size()];
        pattern += '{' + std::to_string(1 + (random() % (seed % 2 == 0 ? 9 : 140))) + '}';
        pattern += pieces[random() % pieces.size()];
      }
      rules.push_back({static_cast<std::uint32_t>(random() % 3), pattern + "|cccc"});
    }
    SCOPED_TRACE("seed " + std::to_string(seed));
    expect_swept(
        this->backend(), rules,
        random_letters(3000, std::string(50, 'a') + std::string(50, 'b') + "ccccd ") + "cccc",
        seed % 4 * 300);
  }
}

TYPED_TEST(ScanSweeps, SeveralRulesAcceptInOneWordOfAStrip) {
  std::vector<scan::rule> rules;
  rules.reserve(6);
  for (std::uint32_t id = 0; id < 6; ++id)
    rules.push_back({id, "QZ[QZ]{" + std::to_string(1 + id) + (id % 2 == 0 ? "}Q" : "}[QX]Z")});
  expect_swept(this->backend(), rules, random_letters(3000, "QQZZX"), 0);
}

TYPED_TEST(ScanSweeps, AnExactCountCostsLittleMoreForItsLength) {
  const auto& backend = this->backend();
  if (TypeParam::lanes != 1) GTEST_SKIP() << "their short chunks are mostly warm-up";
  const std::string text = random_letters(3'000'000, "abcd");
  for (const std::size_t length : {100, 1000}) {
    const auto scanner =
        make_scanner(backend, scan::compile({{1, "a.{" + std::to_string(length) + "}bbbb"}}),
                     {scan::engine::lazy_dfa}, tuning::tiny);
    scanner->count_work();
    EXPECT_FALSE(matches_in(backend, *scanner, text).empty());
    EXPECT_LT(scanner->take_work().steps, (6 + (length / 80)) * text.size()) << length;
  }
}

TYPED_TEST(ScanSweeps, LargeAutomataShareAWorkspace) {
  expect_swept(this->backend(),
               {{1, "cc.{9}c|x.{9000}"}, {2, "a.{700}b{3}"}, {3, "c[ab]{6}c"}, {4, "ccc.{8200}c"}},
               random_letters(is_simulated<TypeParam> ? 2800 : 20'000, "aabbc"), 64);
}

TYPED_TEST(ScanSweeps, MoreStatesOutliveChunksThanAreTracked) {
  std::string pattern;
  std::string text;
  for (const char letter : std::string{"bcdefghijklm"}) {
    pattern += std::string{letter} + ".*";
    text += letter + std::string(70, 'a');
  }
  expect_swept(this->backend(), {{1, pattern + 'z', "s"}, {2, "m(a{11})*z"}},
               'z' + text + std::string(11 * 90 - 70, 'a') + "zz", 16);
}

TYPED_TEST(ScanSweeps, SmallCyclesCrossAllChunksInAFewRounds) {
  const auto& backend = this->backend();
  const std::string text = "<1 <2 <3 <4 <5 " + random_letters(20'000, "aaabb  '`#");
  const std::vector<scan::rule> rules{
      {1, "<(?:1.*|2.*|3.*|4.*|5.*)\\b", "s"},
      {2, "<(?:1.*|2.*|3.*|4.*|5.*)\\b"},
      {3, "^(?:[^']*(?:'[^']*'[^']*)*'|[^`]*(?:`[^`]*`[^`]*)*`|[^#]*(?:#[^#]*#[^#]*)*#)a"},
      {4, "^(?:...)*b"}};
  for (const scan::rule& rule : rules) {
    expect_swept(backend, {rule}, text.substr(0, 2000), 16);
    if (is_tiny<TypeParam>(tuning::standard)) continue;
    const auto scanner =
        make_scanner(backend, scan::compile({rule}), {scan::engine::lazy_dfa, 256});
    scanner->count_work();
    ASSERT_FALSE(matches_in(backend, *scanner, text).empty());
    EXPECT_LT(scanner->take_work().steps, 40 * text.size()) << rule.pattern;
  }
}

TYPED_TEST(ScanSweeps, LargeCyclesCrossAllChunksInAFewRounds) {
  const auto& backend = this->backend();
  const std::array<std::string_view, 6> words{"да ", "€5 ", "😀 ", "x=1; ", "word ", "ok "};
  std::mt19937 random{1};
  std::string text = "«";
  while (text.size() < (is_simulated<TypeParam> ? 6000 : 400'000))
    text += words[random() % words.size()];
  text += "»";
  const std::vector<scan::rule> rules{{1, "«.*»", "8s"},
                                      {2, "«[^\"]*ok[^<]*»", "8"},
                                      {3, "«(?:(?:да|€5|😀|x=1;|word|ok) )*»", "8"},
                                      {4, "«.*\\bok\\b.*»", "8"}};
  for (const std::vector<scan::rule>& some :
       {rules, {rules[0]}, {rules[1]}, {rules[2]}, {rules[3]}}) {
    expect_swept(backend, some, text.substr(0, text.find(' ', 2000) + 1) + "»", 16);
    if (is_tiny<TypeParam>(tuning::standard)) continue;
    const auto scanner = make_scanner(backend, scan::compile(some), {scan::engine::lazy_dfa, 256});
    scanner->count_work();
    EXPECT_EQ(matches_in(backend, *scanner, text).size(), some.size());
    EXPECT_EQ(scanner->take_work().serial_bytes, 0U) << some[0].pattern;
  }
}

TYPED_TEST(ScanSweeps, ALiteralWakesNothingOnceItsGapIsOpen) {
  const auto& backend = this->backend();
  const std::size_t size = is_simulated<TypeParam> ? 60'000 : 8'000'000;
  std::string text;
  while (text.size() < size) text += "OPEN and then NEXT" + std::string(200, '-');
  text += "CLOSE";
  // The last rule can end without the gap, so its start must still wake it.
  const std::vector<scan::rule> rules{{1, "OPEN.*NEXT.*CLOSE", "s"},
                                      {2, "NEXT.*CLOSE|then NEXT", "s"}};
  const scan::program program = scan::compile(rules);
  const auto scanner = make_scanner(backend, program, {.filter = scan::filter::on});
  scanner->count_work();
  const match_list found = matches_in(backend, *scanner, text);
  EXPECT_EQ(found.size(), (text.size() / 218) + 2);
  EXPECT_EQ(found.back(), (match_list::value_type{text.size(), 2}));
  if (is_tiny<TypeParam>(tuning::standard)) return;
  const scan::work_report work = scanner->take_work();
  ASSERT_EQ(work.by_id.size(), 2U);
  EXPECT_EQ(work.by_id[1].id, 1U);
  EXPECT_LT(work.by_id[1].steps, work.by_id[0].steps / 2);
}

TYPED_TEST(ScanSweeps, GapsThatLeadToTheSameLiteralStillWake) {
  const auto& backend = this->backend();
  const std::string filler(3000, '-');
  const std::string text = "OPEN" + filler + "BEGIN" + filler + "CLOSE" + filler;
  const auto scanner = make_scanner(backend, scan::compile({{1, "(?:OPEN.*|BEGIN.*)CLOSE", "s"}}),
                                    {.filter = scan::filter::on});
  EXPECT_EQ(matches_in(backend, *scanner, text), (match_list{{6014, 1}}));
}

TYPED_TEST(ScanSweeps, RandomLiteralsAndGapsAgreeWithTheOracle) {
  const auto& backend = this->backend();
  const std::array<std::string, 4> literals{"QZX1", "WVK2J", "ZQJ77", "XK\nCD"};
  const std::array gaps{".*",       ".*",     ".+",      "[^;]*", ".*\\b",
                        ".{0,300}", ".{40,}", "(?:..)*", "\\s*",  ""};
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count =
      number_from_environment("VYRE_RUNS", is_simulated<TypeParam> ? 3 : 60);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    std::mt19937_64 random{seed};
    const auto any_of = [&](const auto& all) { return all[random() % all.size()]; };
    const auto link = [&] {
      const std::string literal = any_of(literals);
      return literal + any_of(gaps);
    };
    std::string pattern = seed % 5 == 4 ? std::string{"[; ]"} + any_of(gaps) : "";
    for (std::uint64_t links = 1 + (random() % 3); links > 0; --links) {
      const bool has_choice = random() % 3 == 0;
      pattern += "(?:" + link();
      pattern += has_choice ? '|' + link() + ')' : ")";
    }
    pattern += any_of(literals);
    std::string text;
    while (text.size() < 6000) {
      text += any_of(literals);
      text += std::string(random() % 2 * (random() % 500), ' ');
      text += random() % 8 == 0 ? ";" : "";
    }
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + pattern);
    const scan::program program = scan::compile({{1, pattern, seed % 4 == 0 ? "" : "s"}});
    const match_list expected = simulate(program, text);
    const auto scanner =
        make_scanner(backend, program, {.chunk_bytes = seed % 3 * 400, .filter = scan::filter::on},
                     seed % 2 == 0 ? tuning::tiny : tuning::standard);
    ASSERT_EQ(matches_in(backend, *scanner, text), expected);
    ASSERT_EQ(matches_in(backend, *open_stream(*scanner), cut_at_random(text, 4, seed)), expected);
    const auto by_records = open_records(*scanner);
    if (!by_records) continue;
    const pieces records = cut_at_random(text, 1 + (seed % 30), seed);
    std::vector<match_list> by_record;
    for (const std::string_view record : records) by_record.push_back(simulate(program, record));
    expect_records(backend, *by_records, program, records, by_record, seed);
  }
}

TYPED_TEST(ScanSweeps, ATextOrRecordWithoutANeededLiteralIsNotRead) {
  const auto& backend = this->backend();
  std::string record;
  while (record.size() < 1000) record += "OPEN - ";
  const std::string last = record + "CLOSE";
  pieces records(is_simulated<TypeParam> ? 60 : 4000, record);
  for (const char* pattern : {"OPEN.*CLOSE", "[A-Z].*CLOSE"}) {
    const scan::program program = scan::compile({{1, pattern, "s"}});
    const auto scanner = make_scanner(backend, program, {.filter = scan::filter::on});
    scanner->count_work();
    EXPECT_TRUE(matches_in(backend, *scanner, record).empty());
    EXPECT_TRUE(scanner->take_work().by_id.empty()) << pattern;

    const auto by_records = open_records(*scanner);
    if (!by_records) continue;
    records.back() = last;
    const device_column column{backend, records};
    EXPECT_EQ(triples_of(backend, by_records->find_all(column.view())),
              (record_match_list{{records.size() - 1, last.size(), 1}}));
    if (TypeParam::lanes != 1) continue;  // Their chunks are no longer than the records.
    EXPECT_LT(scanner->take_work().by_id.at(0).steps, column.bytes() / 10) << pattern;
  }
}

TYPED_TEST(ScanSweeps, AnchoredRulesCostOnlyNearTheBeginning) {
  const auto& backend = this->backend();
  const std::vector<scan::rule> rules{{1, "^.{3}ab", "s"}, {2, "^[ab]+c"}, {3, "^ab$"}};
  const std::string text =
      "abaabc" + random_letters(is_simulated<TypeParam> ? 9000 : 400'000, "abc");
  expect_swept(backend, rules, text.substr(0, 9000), 64);
  if (TypeParam::lanes != 1) return;  // Each of their short chunks has its warm-up.
  const auto scanner = make_scanner(backend, scan::compile(rules), {scan::engine::lazy_dfa});
  scanner->count_work();
  EXPECT_EQ(matches_in(backend, *scanner, text), (match_list{{5, 1}, {6, 2}}));
  EXPECT_LT(scanner->take_work().steps, text.size() / 10);
}

TYPED_TEST(ScanSweeps, AnOpenGapCostsOnlyNearItsLiterals) {
  const auto& backend = this->backend();
  const std::size_t size = is_simulated<TypeParam> ? 200'000 : 16'000'000;
  for (const char* pattern : {"(?s)BEGIN.{64,}END-KEY", "BEGIN.*END-KEY", "BEGIN[^<>]*END-KEY"}) {
    const auto scanner =
        make_scanner(backend, scan::compile({{1, pattern}}), {.filter = scan::filter::on});
    scanner->count_work();
    const std::string filler = random_letters(size, "BEND -K");
    const std::string text = "BEGIN" + filler + "END-KEY";
    EXPECT_EQ(matches_in(backend, *scanner, text), (match_list{{text.size(), 1}})) << pattern;
    if (is_tiny<TypeParam>(tuning::standard)) continue;  // Its cache holds too few states.
    EXPECT_LT(scanner->take_work().by_id.at(0).steps, size / (is_simulated<TypeParam> ? 1 : 4))
        << pattern;
  }
}

}  // namespace
}  // namespace vyre::test
