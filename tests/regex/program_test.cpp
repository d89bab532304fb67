// scan::compile as a caller sees it: ids, refusals and limits.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/regex/limits.hpp>
#include <vyre/scan/program.hpp>

#include "match_list.hpp"
#include "simulate.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

namespace limits = regex::limits;

::testing::AssertionResult refuses(errc code, std::string_view fragment,
                                   const std::vector<scan::rule>& rules) {
  return throws(code, fragment, [&] { return scan::compile(rules); });
}

std::optional<std::size_t> refused_item(const std::vector<scan::rule>& rules) {
  try {
    static_cast<void>(scan::compile(rules));
  } catch (const error& refusal) {
    return refusal.item();
  }
  return std::nullopt;
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (; count > 0; --count) text += piece;
  return text;
}

std::string group_of_words(std::size_t count) {
  return std::string{"(ab"}.append(repeated("|ab", count - 1)).append(")");
}

std::size_t positions(const std::string& pattern, const std::string& flags = "") {
  return scan::compile({{1, pattern, flags}}).contents().by_rank[0].ends.size();
}

TEST(Program, HasOneUnitForEachId) {
  const auto program = scan::compile({{7, "a"}, {0xFFFFFFFF, "b", "H"}, {7, "c"}, {2, "d"}});
  EXPECT_EQ(program.rule_count(), 4U);
  EXPECT_EQ(std::vector(program.ids().begin(), program.ids().end()),
            (std::vector<std::uint32_t>{2, 7, 0xFFFFFFFF}));
  const auto& units = program.contents().by_rank;
  ASSERT_EQ(units.size(), 3U);
  EXPECT_EQ(units[0].indices[0], 3U);
  EXPECT_EQ(units[1].indices[0], 0U);
  EXPECT_FALSE(units[1].single_match);
  EXPECT_TRUE(units[2].single_match);
}

TEST(Program, CopiesShareTheirContents) {
  std::optional original = scan::compile({{1, "a"}});
  const auto units = std::span{original->contents().by_rank};
  const scan::program copy = *original;
  original.reset();
  EXPECT_EQ(copy.contents().by_rank.data(), units.data());
  EXPECT_EQ(simulate(copy, "a"), (match_list{{1, 1}}));
}

TEST(Program, RulesThatShareAnIdKeepTheirOwnFlags) {
  const auto program = scan::compile({{1, "a", "i"}, {1, "x^y"}, {1, R"(b\b)"}, {1, "ab"}});
  EXPECT_EQ(simulate(program, "A B ab"), (match_list{{1, 1}, {5, 1}, {6, 1}}));
}

TEST(Refusal, GivesIdColumnCauseAndRemedy) {
  const std::vector<scan::rule> rules{{40, "fine"}, {12, R"((a+) b\K)"}};
  EXPECT_TRUE(refuses(errc::unsupported,
                      R"(rule 12, column 7: \K is not supported. Fix: use a lookbehind, or a )"
                      "group for what follows.",
                      rules));
  EXPECT_EQ(refused_item(rules), 1U);
}

TEST(Refusal, NamesEveryRefusedRule) {
  try {
    static_cast<void>(scan::compile({{9, "(a"},
                                     {1, "b", "H"},
                                     {4, "c"},
                                     {1, "d"},
                                     {.id = 2, .pattern = "(?|e)", .name = "key"}}));
    FAIL();
  } catch (const error& failure) {
    std::string lines;
    std::vector<std::size_t> items;
    for (const error& each : failure.refusals()) {
      lines.append(items.empty() ? "" : "\n").append(each.what());
      items.push_back(each.item().value());
    }
    EXPECT_EQ(items, (std::vector<std::size_t>{0, 3, 4}));
    EXPECT_EQ(failure.what(), lines);
    EXPECT_NE(lines.find("\nrule key, column 1: branch reset"), std::string::npos);
    EXPECT_EQ(failure.code(), errc::syntax);
    EXPECT_EQ(failure.item(), 0U);
  }
}

TEST(Refusal, MissingMinimumGivesBothSpellings) {
  EXPECT_TRUE(
      refuses(errc::syntax,
              "rule 1, column 3: {,3} is a repeat in some engines and plain text in others. "
              R"(Fix: write {0,3} to repeat, or \{,3} to match the text.)",
              {{1, "ba{,3}"}}));
  EXPECT_EQ(simulate(scan::compile({{1, "ba{0,3}"}, {2, R"(ba\{,3})"}}), "ba{,3}"),
            (match_list{{1, 1}, {2, 1}, {6, 2}}));
}

struct bad_pattern {
  const char* pattern;
  const char* message;  // From the column's number on.
  const char* flags = "";
};

void expect_refusals(errc code, const std::vector<bad_pattern>& cases) {
  for (const auto& [pattern, message, flags] : cases) {
    EXPECT_TRUE(refuses(code, std::string{"rule 5, column "} + message, {{5, pattern, flags}}))
        << pattern;
  }
}

TEST(Refusal, MalformedPatterns) {
  expect_refusals(errc::syntax, {
                                    {"a(b(c)", "2: the group is never closed"},
                                    {"ab)", "3: this ) closes no group"},
                                    {"a[b-", "2: the class is never closed"},
                                    {"a[]", "2: the class is never closed"},
                                    {R"(a[b\Q])", "2: the class is never closed"},
                                    {"a(?#b", "2: the comment is never closed"},
                                    {"a\\", "2: the pattern ends in a backslash"},
                                    {"*a", "1: there is nothing here to repeat"},
                                    {"a|+", "3: there is nothing here to repeat"},
                                    {"a{2}{3}", "5: there is nothing here to repeat"},
                                    {"^*", "2: there is nothing here to repeat"},
                                    {"a{3,2}", "2: the repeat's minimum is above its maximum"},
                                    {"[az-a]", "3: the range runs backwards"},
                                    {R"([a-\d])", "2: a range ends in a class"},
                                    {R"([a\B])", "3: this escape has no meaning in a class"},
                                    {"a[:digit:]", "2: a POSIX class stands outside a class"},
                                    {"[[:digits:]]", "2: there is no POSIX class"},
                                    {R"(a\p{Elvish})", "2: there is no Unicode property"},
                                    {R"(a\p{L)", "2: there is no Unicode property"},
                                    {R"(a\p)", "2: there is no Unicode property"},
                                    {R"(\x{41)", "1: the escape needs digits"},
                                    {R"(\o101)", "1: the escape needs digits"},
                                    {R"(\x{100})", "1: the value does not fit a byte"},
                                    {R"(\x{100000041})", "1: the code point is above", "8"},
                                    {R"(a\c)", R"(2: \c needs an ASCII character)"},
                                    {"(?<1st>a)", "1: the group's name is malformed"},
                                    {"a(?U)", "2: (? is not followed by"},
                                    {"a(?-)", "2: (? is not followed by"},
                                    {"a(*UTF8)", "2: (*UTF8) does not come first"},
                                    {"ab\xC3", "3: the pattern is not valid UTF-8", "8"},
                                    {"[a\xC0\x80]", "3: the pattern is not valid UTF-8", "8"},
                                    {"\xED\xA0\x80", "1: the pattern is not valid UTF-8", "8"},
                                    {"\x80", "1: the pattern is not valid UTF-8", "8"},
                                    {"\xFF", "1: the pattern is not valid UTF-8", "8"},
                                });
}

TEST(Refusal, UnsupportedConstructs) {
  expect_refusals(errc::unsupported, {
                                         {"a(?<=b+)", "2: a lookbehind of varying length"},
                                         {"a(?R)", "2: recursion"},
                                         {"(a)(?-1)", "4: recursion"},
                                         {R"((a)\g<1>)", "4: recursion"},

                                         {"(?(1)a)", "1: conditionals"},
                                         {"(?|a)", "1: branch reset"},
                                         {"(?C1)", "1: callouts"},
                                         {"(*FAIL)", "1: control verbs"},
                                         {"(*UCP)a", "1: (*UCP)"},
                                         {"[[.a.]]", "2: POSIX collating"},
                                         {R"(\G)", R"(1: \G)"},
                                         {R"(\K)", R"(1: \K)"},
                                         {R"(\R)", R"(1: \R)"},
                                         {R"(\X)", R"(1: \X)"},
                                         {R"(\C)", R"(1: \C)", "8"},
                                         {R"(\Ua)", R"(1: \l, \L, \u and \U)"},
                                     });
}

TEST(Refusal, EmptyMatchesNeedFlagVUnlessAnAssertionGuardsThem) {
  for (const char* pattern : {"", "a*", "(a|)", "^|b?", "(?i)"}) {
    EXPECT_TRUE(refuses(errc::invalid_argument, "add flag V", {{1, pattern}})) << pattern;
    EXPECT_EQ(simulate(scan::compile({{1, pattern, "V"}}), "x"), (match_list{{0, 1}, {1, 1}}));
  }
  for (const char* pattern : {"^", "^a*$", R"(a|\b|\B)"}) {
    EXPECT_EQ(simulate(scan::compile({{1, pattern}}), ""), (match_list{{0, 1}})) << pattern;
  }
}

TEST(Refusal, BadLists) {
  EXPECT_TRUE(refuses(errc::invalid_argument, "there are no rules", {}));
  EXPECT_TRUE(refuses(errc::syntax, "rule 3: 'g' is not a flag", {{3, "a", "ig"}}));
  EXPECT_TRUE(refuses(errc::syntax, "unprintable byte is not a flag", {{3, "a", "i\r"}}));
  const std::vector<scan::rule> mixed{{3, "a", "H"}, {1, "b"}, {3, "c"}};
  EXPECT_TRUE(
      refuses(errc::invalid_argument, "rule 3: some rules with this id have flag H", mixed));
  EXPECT_EQ(refused_item(mixed), 2U);
}

TEST(Limits, Nesting) {
  const auto nested = [](std::size_t depth) {
    return repeated("(a|b", depth) + repeated(")+c", depth);
  };
  EXPECT_GT(positions(nested(limits::nesting)), limits::nesting);
  EXPECT_TRUE(refuses(errc::limit_exceeded, "column 1001: groups are nested more than 250 deep",
                      {{1, nested(limits::nesting + 1)}}));
}

TEST(Limits, PatternLength) {
  const std::string longest = repeated("(?#----)", (limits::pattern_bytes / 8) - 1) + "abcdefgh";
  EXPECT_EQ(positions(longest), 8U);
  EXPECT_TRUE(refuses(errc::limit_exceeded, "more than 1048576 bytes", {{1, longest + "i"}}));
}

TEST(Limits, RepeatCount) {
  EXPECT_EQ(positions("a.{0,32767}b"), 32769U);
  EXPECT_EQ(positions("a.{0,32767}b", "8"), (32767U * 15) + 2);
  for (const char* pattern : {"a{32768}", "a{1,32768}", "a{32768,}", "a{4294967297}"}) {
    EXPECT_TRUE(refuses(errc::limit_exceeded, "column 2: the repeat counts more than 32767",
                        {{1, pattern}}));
  }
}

TEST(Limits, RuleSize) {
  for (const std::string& pattern :
       {std::string{"((a{32767}){32767}){32767}"}, std::string{"(a{1024}){1024}b"},
        std::string{R"(\pL{9000})"}, repeated(R"(\pL)", 100'000)}) {
    EXPECT_TRUE(refuses(errc::limit_exceeded,
                        "rule 1: the pattern expands to more than 1048576 positions",
                        {{1, pattern, "8"}}));
  }
  const std::string wide = group_of_words(3000);
  for (const std::string& pattern : {wide + wide, std::string{R"(a(\b.?){9000})"}}) {
    EXPECT_TRUE(refuses(errc::limit_exceeded, "more than 4194304 follow ranges", {{1, pattern}}));
  }
}

TEST(Limits, RepeatsOfNothingCostNothing) {
  EXPECT_EQ(positions(R"(a(((\b){32767}){32767}){32767}-)"), 2U);
}

TEST(Limits, ProgramSize) {
  const std::vector<scan::rule> long_rules(9, {1, "(a{1000}){1000}"});
  EXPECT_TRUE(refuses(errc::limit_exceeded, "more than 8388608 positions", long_rules));
  EXPECT_EQ(refused_item(long_rules), 8U);
  const std::string wide = group_of_words(2000);
  EXPECT_TRUE(refuses(errc::limit_exceeded, "more than 16777216 follow ranges",
                      std::vector<scan::rule>(5, {1, wide + wide})));
  EXPECT_TRUE(refuses(errc::limit_exceeded, "more than 1048575 rules",
                      std::vector<scan::rule>(limits::rules + 1, {1, "a"})));
}

TEST(Limits, ALargeDictionaryFitsUnderOneId) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "it takes half a minute under ASan";
#endif
  std::vector<scan::rule> words(430'000);
  std::uint64_t number = 100'000'000'000;
  for (scan::rule& word : words) word = {1, std::to_string(number++)};
  EXPECT_EQ(scan::compile(words).contents().by_rank[0].ends.size(), 430'000U * 12);
}

}  // namespace
}  // namespace vyre::test
