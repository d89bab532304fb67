// The shape of compiled automata, on which the engines' speed depends.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include <vyre/scan/program.hpp>

#include "simulate.hpp"

namespace vyre::automata {
namespace {

nfa compiled(const std::string& pattern, const std::string& flags = "") {
  return scan::compile({{1, pattern, flags}}).contents().by_rank[0].ends;
}

/// For each position: `>` if it starts, its character or `#` for a class, its follow ranges, and
/// `!` if it accepts.
std::string shape(const nfa& rule) {
  std::string text;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const position& each = rule.positions[index];
    char label = '#';
    for (char letter = 'a'; letter <= 'z' && each.symbols.count() == 1; ++letter) {
      if (each.symbols[static_cast<std::size_t>(letter)]) label = letter;
    }
    text.append(index == 0 ? "" : " ").append(each.starts ? ">" : "").push_back(label);
    for (const interval range : rule.follow(index)) {
      text.append(":").append(std::to_string(range.first));
      if (range.last != range.first) text.append("-").append(std::to_string(range.last));
    }
    if (each.accepts) text += '!';
  }
  return text;
}

std::string shape(const std::string& pattern, const std::string& flags = "") {
  return shape(compiled(pattern, flags));
}

TEST(RegexShape, PositionsStandInPatternOrder) {
  EXPECT_EQ(shape("abc"), ">a:1 b:2 c!");
  EXPECT_EQ(shape("a(bc|de)+f"), ">a:1:3 b:2 c:1:3:5 d:4 e:1:3:5 f!");
}

TEST(RegexShape, RepeatOfOnePositionIsAFlatRun) {
  EXPECT_EQ(shape("ax{2,5}"), ">a:1 x:2-5 x:3-5 x:4-5 x:5 x!");
  EXPECT_EQ(shape("ax{1,3}"), ">a:1-3 x:2-3 x:3 x!");
  EXPECT_EQ(shape("ax{3,}"), ">a:1 x:2 x:3 x:3!");
  EXPECT_EQ(shape("a(x?){3}b"), shape("ax{0,3}b"));
}

TEST(RegexShape, LongOptionalRunHasOneExitUnlessItJoinsTheNextPosition) {
  EXPECT_EQ(shape("ax{0,2}"), ">a:1-2! x:2! x!");
  EXPECT_EQ(shape("ax{0,5}"), ">a:1-5! x:2-5 x:3-5 x:4-5 x:5 x!");
  EXPECT_EQ(shape("ax{0,5}b"), ">a:1-6 x:2-6 x:3-6 x:4-6 x:5-6 x:6 b!");
}

TEST(RegexShape, RepeatOfSeveralPositionsNests) {
  EXPECT_EQ(shape("a(xy){0,3}b"), ">a:1:7 x:2 y:3:7 x:4 y:5:7 x:6 y:7 b!");
}

TEST(RegexShape, RangesStayLinear) {
  for (const char* pattern : {"a.{0,32767}b", R"(a.{0,32767}\b)", R"(\b.{0,32767}b)",
                              "a(x?y?){9000}b", "a(xy|z|){9000}b", R"(a(x?y?){9000}\b)"}) {
    for (const char* flags : {"", "8"}) {
      const nfa rule = compiled(pattern, flags);
      EXPECT_LE(rule.follow_ranges.size(), 4U * rule.size()) << pattern << '/' << flags;
    }
  }
}

TEST(RegexShape, AlternativesOfOnePositionFoldToAClass) {
  EXPECT_EQ(shape("a(b|[cd]|(e|f))g"), ">a:1 #:2 g!");
  EXPECT_EQ(shape("a(b|c|){2}g"), ">a:1-3 #:2-3 #:3 g!");
}

TEST(RegexShape, LookAroundStandsNextToItsPosition) {
  EXPECT_EQ(shape(R"(\bab\b)"), ">#:1 a:2 b:3 #!");
  EXPECT_EQ(shape("^(ab|cd)"), ">#:1 a:2 b! >#:4 c:5 d!");
  EXPECT_EQ(compiled("^a").positions[0].symbols, symbol_set{}.set(text_begin));
  EXPECT_EQ(compiled("a$").positions[1].symbols, symbol_set{}.set(final_newline).set(text_end));
}

TEST(RegexShape, PositionsSplitOnlyWhereAConditionTellsThemApart) {
  EXPECT_EQ(shape(R"(a\b-)"), ">a:1 #!");
  EXPECT_EQ(shape(R"(a.\b.)"), ">a:1-2 #:4 #:3 #! #!");
  EXPECT_EQ(shape("^.$"), ">#:1 #:2 #!");
}

TEST(RegexShape, LooksAheadOnlyWhenAnAcceptNeedsIt) {
  EXPECT_FALSE(compiled(R"(\ba\b-)").looks_ahead);
  EXPECT_FALSE(compiled(R"(a(\b|\B))").looks_ahead);
  EXPECT_FALSE(compiled(R"(a\bb\b|cd)").looks_ahead);
  EXPECT_TRUE(compiled("ab$|cd").looks_ahead);
  EXPECT_EQ(shape("ab$|cd"), ">a:1 b:2 #! >c:4 d:5 #!");
}

TEST(RegexShape, NewlineIncludesTheFinalOneUnlessAnAssertionSaysOtherwise) {
  EXPECT_EQ(compiled(R"(\n)").positions[0].symbols, symbol_set{}.set('\n').set(final_newline));
  EXPECT_EQ(compiled(R"($\n)").positions[0].symbols, symbol_set{}.set(final_newline));
}

TEST(RegexShape, LeadingRepeatsShrink) {
  EXPECT_EQ(shape(".*ab"), ">a:1 b!");
  EXPECT_EQ(shape("x?[a-z]+b"), ">#:1 b!");
  EXPECT_EQ(shape("(x{2,9}|(yz)+)b"), ">x:1 x:4 >y:3 z:4 b!");
  EXPECT_EQ(shape("^a+b"), ">#:1 a:1-2 b!");
}

TEST(RegexShape, TheUnreducedAutomatonKeepsLeadingRepeats) {
  EXPECT_EQ(shape(resolve_assertions(build_nfa(test::lowered({1, "x*a+b"})))), ">x:0-1 >a:1-2 b!");
}

TEST(RegexShape, UselessPositionsAreTrimmed) {
  EXPECT_EQ(shape(R"(a(b\bc+|de)f)"), ">a:1 d:2 e:3 f!");
  for (const char* pattern : {R"(a\bb)", "a^b", R"([^\x00-\xff])", R"(a(bc)+\P{Any})", R"(\b\B)"}) {
    EXPECT_EQ(compiled(pattern).size(), 0U) << pattern;
  }
}

TEST(RegexShape, ALongChainOfLoopsStaysCorrect) {
  // Each `a` can be entered only by the edge that closes its loop.
  const nfa rule = compiled(R"(x(\b(a|-)+\bz){100})");
  std::string text = "x";
  for (int count = 0; count < 100; ++count) text += "-a-z";
  EXPECT_EQ(test::simulate(rule, text), test::end_list{text.size()});
}

TEST(RegexShape, Utf8ClassesShareSuffixes) {
  EXPECT_EQ(compiled(".", "8").size(), 15U);
  EXPECT_EQ(shape("\u0435", "i8"), ">#:1 #!");
  EXPECT_EQ(shape("\u0448", "i8"), ">#:1 #! >#:3 #!");
}

}  // namespace
}  // namespace vyre::automata
