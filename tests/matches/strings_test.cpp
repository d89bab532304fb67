// `extract` and `replace`, against what a loop on the host makes of the same matches.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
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

VYRE_BACKEND_SUITE(MatchStrings);

using nullable_strings = std::vector<std::optional<std::string>>;

template <class Backend>
std::string string_of(const Backend& backend, const buffer<char>& bytes) {
  const std::vector<char> fetched = to_host(backend, bytes);
  return {fetched.begin(), fetched.end()};
}

template <class Backend>
nullable_strings strings_of(const Backend& backend, const scan::string_column& column) {
  const std::string bytes = string_of(backend, column.bytes);
  const auto offsets = to_host(backend, column.offsets);
  const auto validity = to_host(backend, column.validity);
  EXPECT_EQ(offsets.front(), 0U);
  EXPECT_EQ(offsets.back(), bytes.size());
  nullable_strings all(offsets.size() - 1);
  for (std::size_t record = 0; record < all.size(); ++record) {
    if (validity.empty() || (validity[record / 8] >> (record % 8) & 1U) != 0)
      all[record] = bytes.substr(offsets[record], offsets[record + 1] - offsets[record]);
  }
  return all;
}

std::optional<std::string> first_group(const perl_match& found, const std::string& text) {
  if (found.groups[0] < 0) return std::nullopt;
  return text.substr(found.groups[0], found.groups[1] - found.groups[0]);
}

/// With the template `<ID$1>`, and none for id 0.
std::string replaced(perl_matches all, std::uint32_t record, const std::string& text) {
  std::ranges::stable_sort(all, {},
                           [](const perl_match& each) { return std::pair{each.start, each.id}; });
  std::string out;
  std::size_t done = 0;
  for (const perl_match& each : all) {
    if (each.record != record || each.start < done) continue;
    out += text.substr(done, each.start - done);
    if (each.id != 0)
      out += '<' + std::to_string(each.id) + first_group(each, text).value_or("") + '>';
    done = each.end;
  }
  return out + text.substr(done);
}

template <class Backend>
nullable_strings spliced(const Backend& backend, const scan::replacement_table& table,
                         std::vector<std::string> texts) {
  const perl_matches places = fetch(backend, table.matches);
  const nullable_strings pieces = strings_of(backend, table.texts);
  for (std::size_t index = places.size(); index-- != 0;) {
    const perl_match& place = places[index];
    texts[place.record].replace(place.start, place.end - place.start, pieces.at(index).value());
  }
  return {texts.begin(), texts.end()};
}

TYPED_TEST(MatchStrings, RandomRulesAndRecords) {
  const auto& backend = this->backend();
  const std::array patterns{"(a)+",  "(b*)",       "(..)",  "(a)|b", "b(?=(a+))",
                            "(a*?)", "(?s)(.{5})", "^(c)?", "(c+)$"};
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  for (std::uint64_t seed = first; seed < first + seeds_for<TypeParam>(8, 200); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937_64 random{seed};
    std::vector<scan::rule> rules;
    std::vector<std::string> templates;
    for (auto id = static_cast<std::uint32_t>(1 + (random() % 4)); id-- > 0;) {
      rules.push_back({id + (seed % 2 == 0 ? 0 : 1), patterns[random() % patterns.size()]});
      templates.push_back(rules.back().id == 0 ? ""
                                               : '<' + std::to_string(rules.back().id) + "$1>");
    }
    std::vector<std::string> texts(random() % 20);
    for (std::string& text : texts) {
      for (std::size_t left = random() % 3 * (random() % 60); left > 0; --left)
        text += "aabbc\n"[random() % 6];
    }
    scan::matcher matcher{backend, rules, {.chunk_bytes = seed % 3 * 7}};
    const device_column column{backend, pieces(texts.begin(), texts.end()), seed};
    const perl_matches all = fetch(backend, matcher.groups(column.view()));

    nullable_strings expected;
    for (std::uint32_t record = 0; record < texts.size(); ++record)
      expected.emplace_back(replaced(all, record, texts[record]));
    ASSERT_EQ(strings_of(backend, matcher.replace(column.view(), templates)), expected);
    ASSERT_EQ(spliced(backend, matcher.replacements(column.view(), templates), texts), expected);
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const scan::rule& each : rules)
      counts[each.id] = std::ranges::count(all, each.id, &perl_match::id);
    ASSERT_TRUE(std::ranges::equal(to_host(backend, matcher.count_by_id(column.view())), counts, {},
                                   {}, [](const auto& each) { return each.second; }));
    if (!texts.empty()) {
      ASSERT_EQ(string_of(backend, matcher.replace(to_device(backend, texts[0]), templates)),
                expected[0]);
    }

    const std::vector<scan::group_column> columns = matcher.extract(column.view());
    ASSERT_EQ(columns.size(), rules.size());
    for (const scan::group_column& each : columns) {
      expected.assign(texts.size(), std::nullopt);
      for (auto found = all.rbegin(); found != all.rend(); ++found) {
        if (found->id == each.id)
          expected[found->record] = first_group(*found, texts[found->record]);
      }
      ASSERT_EQ(strings_of(backend, each.texts), expected);
    }
  }
}

TYPED_TEST(MatchStrings, ColumnsHaveTheirGroupsNamesAndCanBeSearchedAgain) {
  const auto& backend = this->backend();
  scan::matcher matcher{backend, {{4, R"((?<key>\w+)=(\d+)?)"}, {2, "x"}}};
  const auto columns = matcher.extract(device_column{backend, {"a=1 b=2", "", "xy="}}.view());
  ASSERT_EQ(columns.size(), 2U);
  EXPECT_EQ(std::tie(columns[0].id, columns[0].number, columns[0].name),
            std::make_tuple(4U, 1U, "key"));
  EXPECT_EQ(strings_of(backend, columns[0].texts), (nullable_strings{"a", std::nullopt, "xy"}));
  EXPECT_EQ(strings_of(backend, columns[1].texts),
            (nullable_strings{"1", std::nullopt, std::nullopt}));
  EXPECT_EQ(strings_of(backend, matcher.replace(columns[0].texts.view(), {"-"})),
            (nullable_strings{"a", "", "-y"}));
}

TYPED_TEST(MatchStrings, Templates) {
  const auto& backend = this->backend();
  scan::matcher matcher{backend, {{3, R"((?<user>\w+)@(\w+))"}}};
  const buffer<char> text = to_device(backend, std::string{"[al@x]"});
  const auto result_of = [&](const std::vector<std::string>& templates) -> std::string {
    try {
      return string_of(backend, matcher.replace(text, templates));
    } catch (const error& fault) {
      return fault.what();
    }
  };
  EXPECT_EQ(result_of({"$2a${user}b$user.$$1$0${2}0\\1"}), "[xaalbal.$1al@xx0\\1]");
  EXPECT_EQ(result_of({""}), "[]");
  for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
           {"a$", "column 2: a $ names no group"},
           {"${}", "column 1: a $ names no group"},
           {"$$${1", "column 3: the brace is never closed"},
           {"$3", "column 1: the rule has no group '3'"},
           {"$users", "column 1: the rule has no group 'users'"},
           {"${a\x1B}", R"(column 1: the rule has no group 'a\x1b')"},
           {"$99999999999999999999", "column 1: the rule has no group '9"}}) {
    EXPECT_TRUE(result_of({source}).starts_with("the template of rule 3, " + message))
        << result_of({source});
  }
  EXPECT_TRUE(result_of({"a", "b"}).starts_with("replace: there are 2 templates for 1 rules"));

  std::mt19937 random{1};
  const std::array parts{"$", "$", "{", "}", "1", "0", "7", "user", "é", "\xFF"};
  for (int round = 0; round < (TypeParam::lanes == 1 ? 5000 : 5); ++round) {
    std::string source;
    for (std::size_t left = random() % 7; left > 0; --left)
      source += parts[random() % parts.size()];
    const std::string result = result_of({source});
    ASSERT_TRUE((result.starts_with('[') && result.ends_with(']')) ||
                result.starts_with("the template"))
        << source;
  }
}

}  // namespace
}  // namespace vyre::test
