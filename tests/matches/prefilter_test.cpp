// A prefilter changes only a matcher's speed. It leaves few starts where it can, and steps aside
// where it would not pay or not fit.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "matches/random_cases.hpp"
#include "scan/in_records.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MatchPrefilter);

/// Of random items around some that are required, so that most have a factor.
scan::rule rule_with_factor(random_patterns& random, std::uint32_t id) {
  const std::vector<std::string> required{
      "ab",  "1",          "a{2,40}", "(?:ba|1 )+", "[é€]\\w", "(?<=ab)", "(?=.*1)",   "[^a]{3}",
      "\\n", "(?:a.*b|A)", "\\r?\\n", "(?i:é)",     "a{33}",   "\\W+?",   "(?<=€|\\w)"};
  while (true) {
    scan::rule made = random.rule(id);
    const std::string& middle = required[random.below(required.size())];
    made.pattern = "(?:" + made.pattern + ')' + middle + "(?:" + random.rule(id).pattern + ')';
    made.by_line = random.below(4) == 0;
    if (pcre2_oracle{made}.compiles()) return made;
  }
}

TYPED_TEST(MatchPrefilter, BlocksLinesAndColumnsAgreeWithPcre2) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  for (std::uint64_t seed = first; seed < first + seeds_for<TypeParam>(8, 400); ++seed) {
    random_patterns random{seed};
    std::vector<std::string> texts(1 + random.below(5));
    for (std::string& text : texts) text = random.text();
    if (seed % 8 == 0) texts[0].insert(0, 34, 'a');
    testing::Message account;
    std::vector<scan::rule> rules;
    for (std::uint32_t id = 0; id < 5; ++id) {
      rules.push_back(id == 2 ? random.rule(0) : rule_with_factor(random, id));
      account << '/' << rules.back().pattern << '/' << rules.back().flags << rules.back().by_line
              << ' ';
    }
    SCOPED_TRACE(account << "seed " << seed << " on " << testing::PrintToString(texts));
    perl_matches in_column;
    perl_matches in_block;
    if (!find_with_oracle(rules, texts, in_column)) continue;
    ASSERT_TRUE(find_with_oracle(rules, {texts[0]}, in_block));

    scan::matcher matcher{
        backend, rules, {.chunk_bytes = random.below(9), .filter = scan::filter::on}};
    const device_column column{backend, pieces(texts.begin(), texts.end()), seed};
    try {
      ASSERT_EQ(fetch(backend, matcher.groups(to_device(backend, texts[0]))), in_block);
      ASSERT_EQ(fetch(backend, matcher.groups(column.view())), in_column);
    } catch (const error& fault) {
      ASSERT_EQ(fault.code(), errc::limit_exceeded) << fault.what();
    }
  }
}

TYPED_TEST(MatchPrefilter, EveryDialectOnBrokenUtf8AgreesWithNoFilter) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  for (std::uint64_t seed = first; seed < first + seeds_for<TypeParam>(4, 400); ++seed) {
    random_patterns random{seed};
    scan::rule rule = rule_with_factor(random, 0);
    rule.dialect = static_cast<scan::dialect>(random.below(3));
    rule.extent = static_cast<scan::extent>(random.below(2) * random.below(3));
    std::string text;
    for (int part = 0; part < 8; ++part)
      text += random.text() + "\x80\xC3\xE2\xFF"[random.below(4)];
    SCOPED_TRACE(testing::Message{} << '/' << rule.pattern << '/' << rule.flags << " seed "
                                    << seed);
    const auto found_with = [&](scan::filter filter) {
      scan::matcher matcher{backend, {rule}, {.filter = filter}};
      return fetch(backend, matcher.groups(to_device(backend, text)));
    };
    perl_matches expected;
    try {
      expected = found_with(scan::filter::off);
    } catch (const error&) {
      continue;  // The dialect lacks some of its syntax, or it takes too many steps.
    }
    ASSERT_EQ(found_with(scan::filter::on), expected);
  }
}

/// A prefilter on its own, for blocks.
template <class Backend>
class bare_prefilter {
 public:
  bare_prefilter(const Backend& backend, const std::vector<scan::rule>& rules, scan::filter mode)
      : backend_{backend},
        parsed_{scan::detail::perl::parse_rules(rules)},
        code_{scan::detail::perl::write_code(parsed_, scan::detail::uploader::to(backend))},
        filter_{backend, parsed_, code_, mode} {}

  /// For each rule, the number of starts that it leaves.
  std::vector<std::uint64_t> starts_in(const std::string& text) {
    const auto view = scan::detail::text_view::of(text.data(), text.size(), 16);
    const scan::detail::perl::candidates found = filter_.find({view, {}, 1});
    backend_.synchronize();
    std::vector<std::uint64_t> starts(code_.rules.size());
    for (std::uint64_t rank = 0; rank < starts.size(); ++rank) {
      for (std::uint64_t next = 0; next <= text.size();) {
        const auto [from, end] = found.next(rank, next, text.size() + 1);
        starts[rank] += end - from;
        next = end;
      }
    }
    return starts;
  }

 private:
  Backend backend_;
  scan::program parsed_;
  scan::detail::perl::compiled_code code_;
  scan::detail::perl::prefilter<Backend, scan::default_policy<Backend>> filter_;
};

TEST(MatchCandidates, ReachBackAsFarAsAMatchCan) {
  const std::string text = "first line\nsome user=ann took 30 ms, at 12:30-12:30\nlast line";
  const std::vector<std::pair<std::string, std::uint64_t>> cases{
      {R"(\btook\b)", 1},
      {R"(absent|missing)", 0},
      {R"(\d+ ms)", 2},
      {R"(.*took)", 15},
      {R"((?s).*took)", 26},
      {R"((?<=user=)\w+)", 1},
      {R"((?=took)\w+)", 1},
      {R"((?>\w+)=(?!bob)a)", 4},
      {R"((\d\d:\d\d)-\1)", 1},
      {R"(took.*)", 1},
      {R"([^ ]{2} ms)", 1},
      {R"(x?)", text.size() + 1},
      {R"(took|(?!a))", text.size() + 1}};
  for (const auto& [pattern, starts] : cases) {
    bare_prefilter filter{cpu_backend{}, {{0, pattern}}, scan::filter::on};
    EXPECT_EQ(filter.starts_in(text)[0], starts) << pattern;
  }
}

TEST(MatchCandidates, AWalkThatGivesUpKeepsEveryStart) {
  const std::string text = ' ' + std::string(20'000, 'a') + "=1";
  bare_prefilter filter{cpu_backend{}, {{0, R"(\w+=1)"}}, scan::filter::on};
  EXPECT_EQ(filter.starts_in(text)[0], 20'001U);
}

/// Rule 0 ends at every byte of a run of `q`, and the others are rare words.
std::vector<scan::rule> a_run_and_words() {
  std::vector<scan::rule> rules{{0, "qq"}};
  for (std::uint32_t id = 1; id < 100; ++id) rules.push_back({id, "word" + std::to_string(id)});
  return rules;
}

TEST(MatchCandidates, ShortTextsAndDenseRulesAreNotFiltered) {
  bare_prefilter filter{cpu_backend{{.threads = 1}}, a_run_and_words(), scan::filter::automatic};
  EXPECT_EQ(filter.starts_in("word1")[1], 6U);
  const std::string text = std::string(1U << 17U, 'q') + "word1";
  const std::vector<std::uint64_t> starts = filter.starts_in(text);
  EXPECT_EQ(starts[0], text.size() + 1);
  EXPECT_EQ(starts[1], 1U);
}

TEST(MatchCandidates, ARuleThatIsDenseBetweenTheSamplesIsLeftOutToo) {
  bare_prefilter filter{cpu_backend{{.threads = 1}}, a_run_and_words(), scan::filter::automatic};
  std::string text;
  for (int quarter = 0; quarter < 4; ++quarter)
    text += std::string(1U << 16U, ' ') + std::string(1U << 17U, 'q');
  const std::vector<std::uint64_t> starts = filter.starts_in(text);
  EXPECT_EQ(starts[0], text.size() + 1);
  EXPECT_EQ(starts[1], 0U);
}

TEST(MatchCandidates, WhatPassesTheBudgetIsNoError) {
  const std::string text(1U << 18U, 'q');
  for (const std::uint64_t budget : {1U << 16U, 1U << 23U}) {
    bare_prefilter filter{cpu_backend{{.budget = budget}}, {{0, "qq"}, {1, "z"}}, scan::filter::on};
    EXPECT_EQ(filter.starts_in(text)[1], text.size() + 1);
  }
}

}  // namespace
}  // namespace vyre::test
