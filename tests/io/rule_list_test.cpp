// Rules files in both forms, as editors save them, and the refusals and warnings that they can get.
#include <gtest/gtest.h>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/rule_list.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

using namespace std::string_literals;
using strings = std::vector<std::string>;

rule_list read(const std::string& contents, rule_options options = {}) {
  rule_list list{options};
  list.add_file(contents, "f");
  return list;
}

strings spelled(const rule_list& list) {
  strings lines;
  for (const scan::rule& rule : list.rules()) {
    lines.push_back(std::to_string(rule.id) + ":/" + rule.pattern + "/" + rule.flags);
  }
  return lines;
}

std::string utf16(std::u16string_view text, std::endian order) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit);
    bytes += order == std::endian::big ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

::testing::AssertionResult is_refused(const std::string& contents, std::string_view message) {
  return test::throws(errc::syntax, message, [&] { return read(contents); });
}

TEST(RuleList, TakesTheRegexFromTheFirstSlashToTheLast) {
  const rule_list list = read("7:/a/b/is\n4294967295:/ #c /\n7://V\n");
  EXPECT_EQ(spelled(list), (strings{"7:/a/b/is", "4294967295:/ #c /", "7://V"}));
  EXPECT_EQ(list.warnings(), strings{});
}

TEST(RuleList, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& contents : {
           "1:/a b/i\n2:/é€😀/8"s,
           "1:/a b/i\r\n2:/é€😀/8\r\n"s,
           "1:/a b/i\r2:/é€😀/8\r"s,
           "\uFEFF1:/a b/i\n\uFEFF2:/é€😀/8\n"s,
           "\n# 3:/c/\n \t\n1:/a b/i\n  # indented\n\n2:/é€😀/8\n\n"s,
           "  1 : /a b/ i \t\n02:/é€😀/8  # why\n"s,
           utf16(u"\uFEFF1:/a b/i\r\n2:/é€😀/8", std::endian::little),
           utf16(u"\uFEFF1:/a b/i\n2:/é€😀/8\n", std::endian::big),
       }) {
    EXPECT_EQ(spelled(read(contents)), (strings{"1:/a b/i", "2:/é€😀/8"})) << contents;
  }
}

TEST(RuleList, KeepsHashesAndBlanksInPlainPatterns) {
  EXPECT_EQ(spelled(read("#if\r\n\r\n a \r\n12:30\r\n#end")),
            (strings{"0:/#if/m8V", "1:/ a /m8V", "2:/12:30/m8V", "3:/#end/m8V"}));
}

TEST(RuleList, CountsPlainPatternsAcrossSourcesAndRemembersWhereEachWas) {
  rule_list list;
  list.add_pattern("a", "first");
  list.add_file("# note\n\n9:/b/\n", "numbered");
  list.add_file("", "empty");
  list.add_file("\nc\n", "plain");
  EXPECT_EQ(spelled(list), (strings{"0:/a/m8V", "9:/b/", "1:/c/m8V"}));
  EXPECT_EQ((strings{list.origin(0), list.origin(1), list.origin(2)}),
            (strings{"first", "numbered:3", "plain:2"}));
  EXPECT_EQ(list.warnings(), strings{});
}

TEST(RuleList, ReadsAPlainPatternAsUnicodeUnlessItNamesAByte) {
  for (const char* pattern : {"e", "\U0010FFFF", R"(\x7f\x{80}\177)", R"(\\xff)", R"(\Q\xff)"}) {
    EXPECT_EQ(read(pattern).rules()[0].flags, "m8V") << pattern;
  }
  for (const char* pattern : {R"(\x80)", R"(é[\0-\377])", R"(\Q\\E\xFF)"}) {
    EXPECT_EQ(read(pattern).rules()[0].flags, "mV") << pattern;
  }
  for (const char* pattern : {"caf\xE9", "\x80", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    for (const std::string& line : {std::string{pattern}, "1:/"s + pattern + '/'}) {
      EXPECT_TRUE(test::throws(errc::syntax,
                               "not valid UTF-8. Fix: save it as UTF-8, or use --bytes",
                               [&] { return scan::compile(read(line).rules()); }));
      EXPECT_EQ(scan::compile(read(line, {.bytes = true}).rules()).rule_count(), 1U);
    }
  }
}

TEST(RuleList, CountsRulesWithoutANumberAndLetsThemShareAName) {
  const rule_list list = read("b.1:/a/\n/b/i\nb.1:/c/\n_a:/d/\n");
  EXPECT_EQ(spelled(list), (strings{"0:/a/", "1:/b/i", "0:/c/", "3:/d/"}));
  EXPECT_EQ((strings{list.rules()[0].name, list.rules()[1].name}), (strings{"b.1", ""}));
}

TEST(RuleList, KeepsANameApartFromTheNumberThatItCountsAs) {
  const rule_list list = read("90:/a/\nkey:/b/\n0:/c/\n");
  EXPECT_EQ(spelled(list), (strings{"2:/a/", "1:/b/", "0:/c/"}));
  EXPECT_EQ((strings{list.rules()[0].name, list.rules()[1].name}), (strings{"90", "key"}));
  EXPECT_EQ(list.warnings(), strings{});
}

TEST(RuleList, AppliesItsOptionsToBothForms) {
  const rule_options both{.caseless = true, .fixed_strings = true};
  EXPECT_EQ(spelled(read(R"(a.b\E)", both)), strings{R"(0:/a\.b\\E/m8Vi)"});
  EXPECT_EQ(spelled(read("5:/(a)/H", both)), strings{R"(5:/\(a\)/Hi)"});
}

TEST(RuleList, NamesTheLineOfAMalformedRule) {
  EXPECT_TRUE(is_refused("\n1:/a/\nb\n", "f:3: this line is not ID:/regex/flags, as line 2 is"));
  EXPECT_TRUE(is_refused("1:/a\n", "f:1: the regex has no closing /"));
  EXPECT_TRUE(is_refused("1:/a/\n4294967296:/b/\n", "f:2: the id '4294967296' is too large"));
  EXPECT_TRUE(is_refused(std::string(100'000, '9') + ":/a/", "99...' is too large"));
}

TEST(RuleList, RefusesWhatIsNotText) {
  EXPECT_TRUE(is_refused("a\nb\0"s, "f:2: there is a NUL byte"));
  EXPECT_TRUE(is_refused("a\rb\0"s, "f:2: there is a NUL byte"));
  EXPECT_TRUE(is_refused(utf16(u"\uFEFFa\r", std::endian::big) + 'b', "f:2: the file starts as"));
  EXPECT_TRUE(is_refused(utf16(u"1:/a/", std::endian::little), "f:1: there is a NUL byte"));
  const std::string start = utf16(u"\uFEFFa\n", std::endian::big);
  for (const char* rest : {"b", "\xD8\x01", "\xD8\x01xx", "\xDC\x01\xDC\x01"}) {
    EXPECT_TRUE(is_refused(start + rest, "f:2: the file starts as UTF-16"));
  }
}

TEST(RuleList, DoesNotGuessWhenEveryLineStartsWithAHash) {
  EXPECT_TRUE(is_refused("\n#if\n#else\n", "f:2: every line starts with #"));
  EXPECT_EQ(spelled(read("#if\n", {.fixed_strings = true})), strings{"0:/#if/m8V"});
}

TEST(RuleList, AddsNothingFromAFileThatItRefuses) {
  rule_list list = read("1:/a/");
  EXPECT_THROW(list.add_file("2:/b/\nc\n", "g"), error);
  EXPECT_EQ(spelled(list), strings{"1:/a/"});
}

TEST(RuleList, RefusesTooManyRulesBeforeItParsesAny) {
  std::string contents = "# A comment is no rule.\n0:/a/\n";
  for (std::size_t count = 0; count < regex::limits::rules; ++count) contents += "?\n";
  EXPECT_TRUE(test::throws(errc::limit_exceeded, "f:1048577: there are more than 1048575 rules",
                           [&] { return read(contents); }));
}

TEST(RuleList, WarnsOfWhatWasProbablyNotMeant) {
  const auto only_warning = [](const rule_list& list, std::size_t bytes) {
    const strings all = list.warnings();
    return all.size() == 1 ? all[0].substr(0, bytes) : std::to_string(all.size()) + " warnings";
  };
  EXPECT_EQ(only_warning(read("My rules\n1:/a/\n2:/b/\n"), 24), "f:2: warning: this looks");
  EXPECT_EQ(only_warning(read("1:/a/i # this/is\n"), 28), "f:1: warning: the regex runs");
  EXPECT_EQ(only_warning(read("a\nb \r\nc\t\n"), 23), "f:2: warning: the blank");
  EXPECT_EQ(only_warning(read("/a/gi\n"), 24), "f:1: warning: this looks");
  rule_list mixed = read("5:/a/\n0:/b/\n");
  mixed.add_pattern("c", "first");
  EXPECT_EQ(only_warning(mixed, 28), "f:2: warning: rules without ");
}

}  // namespace
}  // namespace vyre::io
