// What each piece of syntax matches.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/scan/program.hpp>

#include "random_patterns.hpp"
#include "simulate.hpp"

namespace vyre::test {
namespace {

using namespace std::string_literals;

end_list ends(const std::string& pattern, const std::string& flags, std::string_view text) {
  return simulate(scan::compile({{1, pattern, flags}}).contents().by_rank[0].ends, text);
}

/// The bytes that match, in order.
std::string members(const std::string& pattern, const std::string& flags = "") {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  std::string found;
  for (const std::uint64_t end : ends(pattern, flags, bytes)) found += bytes[end - 1];
  return found;
}

TEST(RegexSyntax, EveryEndIsReported) {
  EXPECT_EQ(ends("[a-z]+", "", "cat"), (end_list{1, 2, 3}));
  EXPECT_EQ(ends("ca+?", "", "caa"), (end_list{2, 3}));
}

TEST(RegexSyntax, Escapes) {
  EXPECT_EQ(members(R"(\a|\t|\n|\f|\r|\e)"), "\a\t\n\f\r\x1B");
  EXPECT_EQ(members(R"(\x41|\x{42}|\103|\o{104}|\8|\y|\cz|\0)"), "\0\x1A"s + "8ABCDy");
  EXPECT_EQ(ends(R"(\18)", "",
                 "\x01"
                 "8"),
            end_list{2});
  EXPECT_EQ(members(R"(\C)").size(), 256U);
  EXPECT_EQ(ends("a\0b"s, "", "a\0b"s), end_list{3});
}

TEST(RegexSyntax, Classes) {
  EXPECT_EQ(members("[]a-c-e]"), "-]abce");
  EXPECT_EQ(members(R"([\d-a])"), "-0123456789a");
  EXPECT_EQ(members(R"([\b\1\Qa-c]\E-])"), "\x01\b-]ac");
  EXPECT_EQ(members(R"([^\W[:^xdigit:]\d])"), "ABCDEFabcdef");
  EXPECT_EQ(members(R"(\h|\v)"), "\t\n\v\f\r \x85\xA0");
  EXPECT_EQ(members("[[:a]"), ":[a");
}

TEST(RegexSyntax, BracesThatOpenNoRepeatAreText) {
  for (const std::string text : {"a{", "a{1", "a{,}", "a{1,2", "a{x}", "a{1, 2}", "}"}) {
    EXPECT_EQ(ends(text, "", text), end_list{text.size()}) << text;
  }
}

TEST(RegexSyntax, RepeatsOfRepeatsKeepTheirGaps) {
  EXPECT_EQ(ends("b(a{3,4}){1,2}", "", "baaaaaaaaa"), (end_list{4, 5, 7, 8, 9}));
  EXPECT_EQ(ends("b(a{2,})*", "", "baaa"), (end_list{1, 3, 4}));
  EXPECT_EQ(ends("ba{0}c", "", "bac bc"), end_list{6});
}

TEST(RegexSyntax, InlineFlagsLastToTheEndOfTheirGroup) {
  EXPECT_EQ(ends("(a(?i)b|c)d", "", "aBd Cd CD"), (end_list{3, 6}));
  EXPECT_EQ(ends("(?-i:a)b", "i", "aB AB"), end_list{2});
  EXPECT_EQ(ends("(?s-m:a.)$", "m", "a\n\nb"), end_list{2});
}

TEST(RegexSyntax, NamesCommentsAndQuotes) {
  EXPECT_EQ(ends("(?<x>a)(?P<y>b)(?'z'c)(?#note)+", "", "abcc"), (end_list{3, 4}));
  EXPECT_EQ(ends("(?x) a + # note\n [ ] \\# # last", "", "aa #"), end_list{4});
  EXPECT_EQ(ends(R"(\Q(.\E+\Q*)", "", "(..*"), end_list{4});
}

TEST(RegexSyntax, Anchors) {
  EXPECT_EQ(ends("$", "", "a\nb\n"), (end_list{3, 4}));
  EXPECT_EQ(ends("$", "m", "a\nb\n"), (end_list{1, 3, 4}));
  EXPECT_EQ(ends("^", "m", "a\nb\n"), (end_list{0, 2}));
  EXPECT_EQ(ends(R"(\A|\z)", "m", "a\nb\n"), (end_list{0, 4}));
  EXPECT_EQ(ends(R"(\B)", "", ""), end_list{0});
}

TEST(RegexSyntax, AssertionsWorkAnywhere) {
  EXPECT_EQ(ends(R"(a$\n^b)", "m", "a\nb"), end_list{3});
  EXPECT_EQ(ends(R"(a\Z\n)", "", "a\na\n"), end_list{4});
  EXPECT_EQ(ends(R"((a|\b){3}c)", "", "ac bac"), end_list{2});
}

TEST(RegexUnicode, ALeadingVerbTurnsUtf8On) {
  EXPECT_EQ(ends("(*UTF8)^.", "", "\u20AC"), end_list{3});
  EXPECT_EQ(ends("^.", "", "\u20AC"), end_list{1});
}

TEST(RegexUnicode, CaseFoldingIsSimple) {
  EXPECT_EQ(ends("k", "i8", "kK\u212A"), (end_list{1, 2, 5}));
  EXPECT_EQ(ends("[^\u03C3]", "i8", "\u03A3\u03C2\u03C3x"), end_list{7});
  EXPECT_EQ(ends("\u00DF", "i8", "ss\u1E9E"), end_list{5});
  EXPECT_EQ(ends("\u0398", "i8", "\u03B8\u03D1\u03F4"), (end_list{2, 4, 6}));
  EXPECT_EQ(ends("[\u0101-\u0102]", "i8", "\u0100\u0103\u0104"), (end_list{2, 4}));
  EXPECT_EQ(members("[j-l]", "i"), "JKLjkl");
  EXPECT_EQ(members(R"(\xE9|k)", "i"), "Kk\xE9");
}

TEST(RegexUnicode, Properties) {
  const std::string text = "aB7\u03B1\u4E2D";
  EXPECT_EQ(ends(R"(\pL)", "8", text), (end_list{1, 2, 5, 8}));
  EXPECT_EQ(ends(R"(\p{L&})", "8", text), (end_list{1, 2, 5}));
  EXPECT_EQ(ends(R"(\p{Lu})", "i8", text), end_list{2});
  EXPECT_EQ(ends(R"([\p{Greek}\P{^Han}])", "8", text), (end_list{5, 8}));
  EXPECT_EQ(ends(R"(\p{Common})", "8", "a7\U0010FFE0"), (end_list{2, 6}));
  EXPECT_EQ(ends(R"(\w)", "8", text), (end_list{1, 2, 3}));
}

TEST(RegexUnicode, RangesAreExactOverAllCodePoints) {
  std::string text;
  end_list expected;
  for (char32_t each = 0; each <= 0x10FFFF; ++each) {
    text += encode_character(each, true);
    const bool listed = (each >= 0x7E && each <= 0x801) || (each >= 0xCFC1 && each <= 0x41041);
    const bool surrogate = each >= 0xD800 && each <= 0xDFFF;
    if ((listed || each == 0x10FFFF) && !surrogate) expected.push_back(text.size());
  }
  EXPECT_TRUE(ends(R"([~-\x{801}\x{CFC1}-\x{41041}\x{10FFFF}])", "8", text) == expected);
}

TEST(RegexUnicode, IllFormedTextMatchesNoCharacter) {
  for (const char* text : {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
                           "\xF4\x90\x80\x80", "\xE2\x82", "\xFF"}) {
    EXPECT_EQ(ends(".", "s8", text), end_list{});
  }
  EXPECT_EQ(ends("a.", "8",
                 "\xE2"
                 "ab"),
            end_list{3});
}

TEST(RegexUnicode, EmptyMatchesStayOutOfCharacters) {
  EXPECT_EQ(ends("x*", "8V", "a\u20AC"), (end_list{0, 1, 4}));
  EXPECT_EQ(ends("x*", "V", "a\u20AC"), (end_list{0, 1, 2, 3, 4}));
  EXPECT_EQ(ends("x*", "8V", "x\x80"), (end_list{0, 1, 2}));
}

TEST(RegexUnicode, FlagWWidensTheNamedClasses) {
  const std::string text = "a\u044F\u0663\u00A0\u00AB\u0301\u061C";
  EXPECT_EQ(ends(R"(\w)", "8W", text), (end_list{1, 3, 5}));
  EXPECT_EQ(ends(R"(\d|\s)", "8W", text), (end_list{5, 7}));
  EXPECT_EQ(ends("[[:lower:][:punct:]]", "8W", text), (end_list{1, 3, 9}));
  EXPECT_EQ(ends("[[:graph:]]", "8W", text), (end_list{1, 3, 5, 9, 11}));
  EXPECT_EQ(ends("[[:^print:]]", "8W", text), end_list{13});
}

TEST(RegexUnicode, OnlyARulesFileKeepsTypedCharactersWhole) {
  scan::rule rule{1, "[\u00E9\u00E8]"};
  const auto ends_in = [&](std::string_view text) {
    return simulate(scan::compile({rule}).contents().by_rank[0].ends, text);
  };
  EXPECT_EQ(ends_in("\u00A9\u00E8"), (end_list{2, 3, 4}));
  rule.dialect = scan::dialect::rules_file;
  EXPECT_EQ(ends_in("\u00A9\u00E8"), end_list{4});
}

TEST(RegexUnicode, CountedDotsCountCharacters) {
  std::string text = "x";
  for (int count = 0; count < 80; ++count) text += "\u20AC";
  EXPECT_EQ(ends("x.{73}", "8", text), end_list{1 + (73 * 3)});
}

}  // namespace
}  // namespace vyre::test
