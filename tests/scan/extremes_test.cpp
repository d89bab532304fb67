// Rules and texts at the edges: very wide automata, states that span the whole text, a match at
// every byte, invalid UTF-8. The expected matches follow from how each text is built.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "any_scanner.hpp"
#include "support/backends.hpp"

namespace vyre::test {
namespace {

template <class Backend>
class ScanExtremes : public backend_test<Backend> {
 protected:
  static constexpr std::size_t long_text = is_simulated<Backend> ? 1'200 : 300'000 / slowdown;

  /// With each engine that applies, and with the usual chunks and the smallest.
  void expect_matches(const std::vector<scan::rule>& rules, const std::string& text,
                      const match_list& expected) {
    const scan::program program = scan::compile(rules);
    for (const plan_choice plan : every_plan) {
      for (const tuning policy : {tuning::standard, tuning::tiny}) {
        const scan::options choices{plan.engine, policy == tuning::tiny ? 16U : 0U, plan.filter};
        if (const auto scanner =
                make_scanner_if_it_fits(this->backend(), program, choices, policy)) {
          EXPECT_EQ(matches_in(this->backend(), *scanner, text), expected)
              << describe(plan) << ", chunks of " << choices.chunk_bytes;
        }
      }
    }
  }
};
TYPED_TEST_SUITE(ScanExtremes, backends, backend_names);

TYPED_TEST(ScanExtremes, AGapStaysOpenOverTheWholeText) {
  const std::string text = "ba" + std::string(this->long_text, 'x') + 'b';
  this->expect_matches({{7, "a.*b", "s"}}, text, {{text.size(), 7}});
}

TYPED_TEST(ScanExtremes, ParityIsKeptOverTheWholeText) {
  const std::string text = std::string(this->long_text, 'a') + 'b';
  this->expect_matches({{0, "^(aa)*b"}, {1, "^a(aa)*b"}}, text, {{text.size(), 0}});
  this->expect_matches({{0, "^(aa)*b"}, {1, "^a(aa)*b"}}, 'a' + text, {{text.size() + 1, 1}});
}

TYPED_TEST(ScanExtremes, ALongCycleKeepsItsPhaseBesideOpenGaps) {
  const std::string run(this->long_text / 4 / 251 * 251, 'a');
  const std::string text = "x1x3" + run + "by3y2";
  this->expect_matches({{0, "^x1x3(a{251})*b"},
                        {1, "x1.*y1", "s"},
                        {2, "x2.*y2", "s"},
                        {3, "x3.*y3", "s"},
                        {4, "^x1x3a(a{251})*b"}},
                       text, {{text.size() - 4, 0}, {text.size() - 2, 3}});
}

// The last chunk may be shorter than a tail, so rescanning it can change its exit.
TYPED_TEST(ScanExtremes, ATailThatEndsInTheLastChunkIsFoundAgain) {
  const auto scanner = make_scanner(this->backend(), scan::compile({{1, "x.*ba{20}$"}}),
                                    {scan::engine::bit_parallel, 32}, tuning::tiny);
  for (std::size_t gap = 200; gap < 264; gap += 7) {
    const device_text text{this->backend(),
                           'x' + std::string(gap, 'c') + 'b' + std::string(20, 'a')};
    EXPECT_EQ(to_host(this->backend(), scanner->count_by_id(text)).front(), 1U) << gap;
  }
}

TYPED_TEST(ScanExtremes, CountsCharactersNotBytes) {
  std::string text = "x";
  for (int count = 0; count < 18; ++count) text += "a\u00E9\u20AC\U0001F600";
  text += "\u044F";
  this->expect_matches({{1, "x.{73}", "8"}}, text + "zz", {{text.size(), 1}});
}

TYPED_TEST(ScanExtremes, TheLongestRepeatEndsWhereItShould) {
  // Emulated lanes get a repeat that is just too wide for the registers of a tiny block.
  const std::size_t most = is_simulated<TypeParam> ? 4'200 : 32'767;
  const std::string text = "ab" + std::string(most - 1, 'x') + "bb";
  const scan::program program = scan::compile({{1, "a.{0," + std::to_string(most) + "}b"}});
  const tuning policy = is_simulated<TypeParam> ? tuning::tiny : tuning::standard;
  for (const scan::engine engine : {scan::engine::lazy_dfa, scan::engine::multi_warp_word}) {
    const auto scanner = make_scanner(this->backend(), program, {engine}, policy);
    EXPECT_EQ(matches_in(this->backend(), *scanner, text), (match_list{{2, 1}, {most + 2, 1}}));
  }
}

// Its ends, jumps and loops lie in different lanes, warps and passes over the parts.
TYPED_TEST(ScanExtremes, OneIdSpreadOverManyWarpsReportsEachEndOnce) {
  for (const std::uint32_t alternatives : {20U, 60U, 130U}) {
    std::vector<scan::rule> rules{{2, "x(?:y{2100}|ab|w{700}|cd)+z"}};
    for (std::uint32_t index = 0; index < alternatives; ++index)
      rules.push_back({1, "q[^" + std::to_string(index) + "]{0,30}z"});
    const auto scanner = make_scanner(this->backend(), scan::compile(rules),
                                      {scan::engine::multi_warp_word, 16}, tuning::tiny);
    std::string text = "qxcd";
    for (int count = 0; count < 60; ++count) text += "abcd";
    EXPECT_EQ(matches_in(this->backend(), *scanner, "qxabz" + text + "zq7z"),
              (match_list{{5, 1}, {5, 2}, {text.size() + 6, 2}, {text.size() + 9, 1}}));
  }
}

TYPED_TEST(ScanExtremes, SeveralRulesMatchAtEveryByte) {
  const std::string text(this->long_text / 10, 'a');
  match_list expected{{0, 9}};
  for (std::uint64_t end = 1; end <= text.size(); ++end) {
    if (end == 3) expected.emplace_back(end, 1);
    if (end < text.size()) expected.emplace_back(end, 2);
    expected.emplace_back(end, 5);
    expected.emplace_back(end, 9);
  }
  this->expect_matches({{9, "a*", "V"}, {5, "."}, {5, "a"}, {2, "a\\B"}, {1, "aaa", "H"}}, text,
                       expected);
}

TYPED_TEST(ScanExtremes, InvalidUtf8MatchesNoCharacter) {
  std::string text;
  match_list expected;
  // A lone tail, an overlong form, a surrogate, a value past U+10FFFF and a cut sequence.
  for (const char* invalid :
       {"\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\xFF"}) {
    text += std::string{"<"} + invalid + "><\u20AC>";
    expected.emplace_back(text.size(), 1);
  }
  this->expect_matches({{1, "<[^<>]+>", "8"}}, text + "<\xF0\x9F", expected);
}

TYPED_TEST(ScanExtremes, OnlyTheLastNewlineIsFinal) {
  for (const std::size_t size : {14U, 15U, 16U, 126U, 127U, 128U}) {
    const std::string text = "a\n" + std::string(size - 2, 'a') + '\n';
    this->expect_matches({{1, "a$"}, {2, "\\n\\z"}}, text, {{size, 1}, {size + 1, 2}});
  }
}

}  // namespace
}  // namespace vyre::test
