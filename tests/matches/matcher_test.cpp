// What the conformance cases and PCRE2 cannot show: errors, limits, dialects and long inputs.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "matches/found.hpp"
#include "scan/in_records.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Matcher);

TYPED_TEST(Matcher, NamesItsGroups) {
  scan::matcher matcher{this->backend(), {{7, "a"}, {3, R"((?<day>\d+)(-)(?P<month>\d+)\k<day>)"}}};
  EXPECT_TRUE(matcher.group_names(0).empty());
  const auto names = matcher.group_names(1);
  EXPECT_EQ((std::vector(names.begin(), names.end())),
            (std::vector<std::string>{"day", "", "month"}));
  EXPECT_EQ(error_of([&] { std::ignore = matcher.group_names(3); }).code(), errc::invalid_argument);
}

TYPED_TEST(Matcher, TakesAProgram) {
  scan::matcher matcher{this->backend(), scan::compile({{1, "[a-z]+"}, {2, "(?<=c)a"}})};
  EXPECT_EQ(matcher.count(to_device(this->backend(), std::string{"cat dog"})), 3U);
}

TYPED_TEST(Matcher, RefusesEachUnsupportedConstructByName) {
  for (const auto& [pattern, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a(?R)", "column 2: recursion"},
           {"(a)(?1)", "column 4: recursion"},
           {"(a)(?(1)b)", "column 4: conditionals"},
           {"a(*SKIP)", "column 2: control verbs"},
           {"(?|a)", "branch reset"},
           {"(?<*a)", "non-atomic lookaround"},
           {"a(?<=b+)", "column 2: a lookbehind of varying length"},
           {"(?<=a{30000}b{30000}c{30000})", "the lookbehind reads more than 65535"},
           {"(?<n>a)(?<n>b)", "column 8: two groups have this name"},
           {R"((a)\2)", "column 4: the pattern has no such group"},
           {R"((a)\k<b>)", "column 4: the pattern has no such group"},
           {R"((a)\g{-2})", "column 4: the pattern has no such group"},
           {"((((){999}){999}){999})", "with its repeats written out"}}) {
    const std::string message =
        error_of([&] { scan::matcher{this->backend(), {{5, pattern}}}; }).what();
    EXPECT_NE(message.find(cause), std::string::npos) << message;
    EXPECT_NE(message.find("rule 5"), std::string::npos) << message;
  }
  EXPECT_EQ(error_of([&] { scan::matcher{this->backend(), {{9, "("}, {2, "a"}, {1, "(?R)"}}}; })
                .refusals()
                .size(),
            2U);
}

TYPED_TEST(Matcher, TooManyStepsAreAnErrorThatNamesTheRuleAndTheOffset) {
  const auto& backend = this->backend();
  if (!TypeParam::is_host) GTEST_SKIP() << "one thread of a GPU takes seconds for them";
  scan::matcher matcher{backend, {{1, "b"}, {4, R"(<(a+)+\1$)", "", "twice"}}};
  const std::string hard = "<aa <" + std::string(40, 'a') + "b";
  const error in_block = error_of([&] { std::ignore = matcher.count(to_device(backend, hard)); });
  EXPECT_EQ(in_block.code(), errc::limit_exceeded);
  EXPECT_TRUE(std::string{in_block.what()}.starts_with("rule twice, offset 4:")) << in_block.what();
  const device_column column{backend, {"<aa", "", hard}};
  const error in_column = error_of([&] { std::ignore = matcher.matches(column.view()); });
  EXPECT_TRUE(std::string{in_column.what()}.starts_with("rule twice, record 2, offset 4:"));
  EXPECT_EQ(matcher.count(to_device(backend, std::string{"b<aa"})), 2U);
}

TYPED_TEST(Matcher, AnAttemptWithinAnotherMatchIsNoError) {
  if (!TypeParam::is_host) GTEST_SKIP() << "one thread of a GPU takes seconds for its steps";
  const std::string text = "[" + std::string(100, '-') + '<' + std::string(40, 'a') + "]";
  EXPECT_EQ(found_by(this->backend(), {0, R"(\[.*\]|<(a+)+\1$)"}, text, 100),
            (perl_matches{{0, 0, text.size(), 0, {-1, -1}}}));
}

TYPED_TEST(Matcher, AMatchMayBeLongerThanChunksAndStacks) {
  const std::size_t size = is_simulated<TypeParam> ? 2000 : 200'000;
  const auto last = static_cast<std::int64_t>(size);
  const std::string text = '<' + std::string(size, 'a') + "> <a>";
  EXPECT_EQ(found_by(this->backend(), {0, "<(a|ab)*>"}, text),
            (perl_matches{{0, 0, size + 2, 0, {last, last + 1}},
                          {0, size + 3, size + 6, 0, {last + 4, last + 5}}}));
  EXPECT_EQ(found_by(this->backend(), {0, "a+(?=> )|a+?$"}, text, 4096),
            (perl_matches{{0, 1, size + 1, 0}}));
}

TYPED_TEST(Matcher, ASearchThatNeverFallsIntoStepIsStillExact) {
  const perl_matches found = found_by(this->backend(), {0, ".{7}"}, std::string(7003, 'a'), 100);
  ASSERT_EQ(found.size(), 1000U);
  for (std::size_t index = 0; index < found.size(); ++index)
    EXPECT_EQ(found[index].start, 7 * index);
}

TYPED_TEST(Matcher, MoreGroupsThanAThreadHasRoomFor) {
  std::string pattern;
  for (int group = 0; group < 700; ++group) pattern += "(a)";
  const perl_matches found = found_by(this->backend(), {0, pattern}, std::string(701, 'a'));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].groups.size(), 1400U);
  EXPECT_EQ(found[0].groups.back(), 700);
}

TYPED_TEST(Matcher, EmptyInputs) {
  const auto& backend = this->backend();
  scan::matcher matcher{backend, {{0, "(a*)"}}};
  EXPECT_EQ(found_by(backend, {0, "(a*)"}, ""), (perl_matches{{0, 0, 0, 0, {0, 0}}}));
  const scan::match_table none = matcher.groups(device_column{backend, {}}.view());
  EXPECT_TRUE(none.spans.empty());
  EXPECT_EQ(to_host(backend, none.group_offsets), std::vector<std::uint64_t>{0});
  const device_column empty_records{backend, {"", ""}};
  EXPECT_EQ(fetch(backend, matcher.matches(empty_records.view())),
            (perl_matches{{0, 0, 0, 0}, {1, 0, 0, 0}}));
}

TYPED_TEST(Matcher, KeepsTheMeaningOfEachDialect) {
  const auto spans = [&](const scan::rule& rule, const std::string& text) {
    std::string all;
    for (const perl_match& each : found_by(this->backend(), rule, text))
      all += '<' + text.substr(each.start, each.end - each.start) + '>';
    return all;
  };
  const auto plain = [](const char* pattern, scan::extent extent = scan::extent::any) {
    return scan::rule{0, pattern, "8m", "", scan::dialect::ripgrep, extent, true};
  };
  EXPECT_EQ(spans(plain(R"(\<\w+(?=,))"), "да, нет,\r\n"), "<да><нет>");
  EXPECT_EQ(spans(plain("a.*"), "a\xFF\xC3z\r\nb"), "<a\xFF\xC3z>");
  EXPECT_EQ(spans({0, "a.*", "8"}, "aé\xFFz"), "<aé>");
  EXPECT_EQ(spans(plain("д|да", scan::extent::word), "да дар д"), "<да><д>");
  EXPECT_EQ(spans(plain("a|ab", scan::extent::line), "ab\r\nabc\na"), "<ab><a>");
  EXPECT_EQ(spans({0, "(?<=[éè])[^é]+", "", "", scan::dialect::rules_file}, "©xèt©\xA9é"),
            "<t©\xA9>");
  EXPECT_EQ(spans({0, R"([€b]*\xAC)", "", "", scan::dialect::rules_file}, "€"), "<\xAC>");
  EXPECT_EQ(spans({0, R"((\w+) \1)", "i8W"}, "ſK sk Σ ς"), "<ſK sk><Σ ς>");
}

TYPED_TEST(Matcher, AnyPatternCompilesOrIsRefused) {
  const auto& backend = this->backend();
  if (TypeParam::lanes != 1) GTEST_SKIP() << "the parser needs no backend";
  const std::vector<std::string> parts{
      "(",   "(",   ")",   ")",  "(?<=", "(?<!", "(?=", "(?>", "(?<n>", "(?P=n",
      "\\k", "\\g", "\\1", "\\", "\\N",  "\\8",  "\\b", "{",   "}",     "<",
      ">",   "'",   "n",   "-",  "1",    "0",    "*",   "+",   "?",     "{2,}",
      "|",   "[",   "]",   "é",  "\xFF", "(?i)", "^",   ".",   "a"};
  std::mt19937 random{1};
  const buffer<char> text = to_device(backend, std::string{"an é1\xFF n\r\n"});
  std::size_t compiled = 0;
  const std::uint64_t count = number_from_environment("VYRE_RUNS", scaled<TypeParam>(30'000));
  for (std::uint64_t round = 0; round < count; ++round) {
    scan::rule rule{0, "", round % 2 == 0 ? "" : "8W", "", static_cast<scan::dialect>(round % 3)};
    for (std::size_t left = random() % 8; left > 0; --left)
      rule.pattern += parts[random() % parts.size()];
    try {
      scan::matcher matcher{backend, {rule}};
      EXPECT_EQ(matcher.groups(text).spans.size(), matcher.count(text)) << rule.pattern;
      ++compiled;
    } catch (const error& fault) {
      EXPECT_TRUE(fault.code() == errc::syntax || fault.code() == errc::unsupported)
          << fault.what();
    }
  }
  EXPECT_GE(compiled, count / 10);
}

}  // namespace
}  // namespace vyre::test
