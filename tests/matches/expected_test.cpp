// The match data under VYRE_DATA_DIR: PCRE2's conformance cases, and its results for real rules.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "matches/found.hpp"
#include "regex/conformance.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"
#include "support/has_hash.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MatchData);

perl_matches matches_of(const nlohmann::json& entry) {
  perl_matches all;
  for (const nlohmann::json& each : entry.at("matches")) {
    all.push_back({0, each[0], each[1], 0});
    for (std::size_t index = 2; index < each.size(); ++index)
      all.back().groups.push_back(each[index].is_null() ? -1 : each[index].get<std::int64_t>());
  }
  return all;
}

TYPED_TEST(MatchData, EveryConformanceCase) {
  const auto folder = data_directory("match");
  if (!folder) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the match data";
  if (is_simulated<TypeParam>) GTEST_SKIP() << "it takes minutes";
  const auto& backend = this->backend();
  std::istringstream lines{io::read_file(*folder / "conformance.jsonl.zst")};
  std::size_t cases = 0;
  for (std::string line; std::getline(lines, line); ++cases) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    const scan::rule rule{0, from_hex(entry.at("pattern_hex")), entry.at("flags")};
    const std::string text = from_hex(entry.at("input_hex"));
    SCOPED_TRACE('/' + rule.pattern.substr(0, 200) + '/' + rule.flags + " on " +
                 text.substr(0, 200));
    for (scan::options choices : {scan::options{},
                                  {.filter = scan::filter::on},
                                  {scan::engine::lazy_dfa},
                                  {scan::engine::table}}) {
      choices.chunk_bytes = cases % 2 * 3;
      EXPECT_NO_THROW({
        scan::matcher matcher(backend, {rule}, choices);
        EXPECT_EQ(fetch(backend, matcher.groups(to_device(backend, text))), matches_of(entry));
      });
    }
  }
  EXPECT_EQ(cases, 2559U);
}

template <class Backend>
bool has_listing(const Backend& backend, const scan::match_table& table,
                 const std::string& sha256) {
  const auto spans = to_host(backend, table.spans);
  const auto offsets = to_host(backend, table.group_offsets);
  const auto groups = to_host(backend, table.groups);
  return has_hash(spans.size(), sha256, [&](std::size_t index, std::string& line) {
    append_number(line, spans[index].start);
    append_number(line += '\t', spans[index].end);
    append_number(line += '\t', spans[index].id);
    if (offsets.empty()) return;
    for (std::uint64_t group = offsets[index]; group < offsets[index + 1]; ++group) {
      for (const std::uint64_t offset : std::array{groups[group].start, groups[group].end}) {
        line += groups[group].took_part() ? "\t" : "\t-";
        if (groups[group].took_part()) append_number(line, offset);
      }
    }
  });
}

TYPED_TEST(MatchData, EveryExpectedRow) {
  const auto folder = data_directory("match");
  if (!folder) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the match data";
  if (is_simulated<TypeParam> || slowdown > 1) GTEST_SKIP() << "it takes minutes";
  const auto& backend = this->backend();
  std::ifstream table{*folder / "expected.tsv"};
  std::string file;
  std::getline(table, file);
  std::string haystack;
  bool by_lines = false;
  std::size_t rule_count = 0;
  std::size_t matches = 0;
  std::string sha256;
  std::string groups_sha256;
  std::size_t rows = 0;
  for (; table >> file >> haystack >> by_lines >> rule_count >> matches >> sha256 >> groups_sha256;
       ++rows) {
    SCOPED_TRACE(testing::Message{} << file << " on " << haystack << ", by lines " << by_lines);
    io::rule_list list;
    list.add_file(io::read_file(*folder / file), file);
    std::vector<scan::rule> rules{list.rules().begin(), list.rules().end()};
    ASSERT_EQ(rules.size(), rule_count);
    for (scan::rule& rule : rules) rule.by_line = by_lines;
    scan::matcher matcher{
        backend, rules, {.filter = matches < 100'000 ? scan::filter::on : scan::filter::automatic}};
    const buffer<char> text = to_device(backend, io::read_file(*folder / haystack));
    scan::match_table found = matcher.groups(text);
    EXPECT_EQ(found.spans.size(), matches);
    EXPECT_TRUE(has_listing(backend, found, groups_sha256));
    found.group_offsets = {};
    EXPECT_TRUE(has_listing(backend, found, sha256));
  }
  EXPECT_EQ(rows, 13U);
}

}  // namespace
}  // namespace vyre::test
