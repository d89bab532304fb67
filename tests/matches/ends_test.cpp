// Perl's syntax in a scanner: every end from every start, in blocks, records and streams. The
// oracle is PCRE2, made to fail after each match.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "matches/random_cases.hpp"
#include "scan/in_records.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(PerlEnds);

/// Returns false if PCRE2 gives up.
bool find_ends(const std::vector<scan::rule>& rules, const std::vector<std::string>& texts,
               record_match_list& out) {
  perl_matches ways;
  if (!find_with_oracle(rules, texts, ways, pcre2_oracle::search::every_way)) return false;
  std::set<record_match_list::value_type> ends;
  for (const perl_match& each : ways) ends.emplace(each.record, each.end, each.id);
  std::set<std::pair<std::uint32_t, std::uint32_t>> fired;
  for (const auto& [record, end, id] : ends) {
    const bool is_single = std::ranges::find(rules, id, &scan::rule::id)->flags.ends_with('H');
    if (fired.emplace(record, id).second || !is_single) out.emplace_back(record, end, id);
  }
  return true;
}

match_list of_first_record(const record_match_list& all) {
  match_list own;
  for (const auto& [record, end, id] : all) {
    if (record == 0) own.emplace_back(end, id);
  }
  return own;
}

std::vector<std::uint64_t> counts_of(const scan::program& rules, const record_match_list& all) {
  std::vector<std::uint64_t> counts;
  for (const std::uint32_t id : rules.ids())
    counts.push_back(std::ranges::count(all, id, [](const auto& each) { return get<2>(each); }));
  return counts;
}

template <class Backend>
void expect_records(const Backend& backend, any_scanner& scanner,
                    const std::vector<std::string>& texts, const record_match_list& expected) {
  const auto records = open_records(scanner);
  if (!records) return;
  const device_column column{backend, pieces(texts.begin(), texts.end()), expected.size()};
  EXPECT_EQ(triples_of(backend, records->find_all(column.view())), expected);
  EXPECT_EQ(to_host(backend, records->count_by_id(column.view())),
            counts_of(scanner.rules(), expected));
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const auto& [record, end, id] : expected) pairs.emplace(record, id);
  std::vector<scan::fired_rule> fired;
  std::vector<std::int64_t> lowest(texts.size(), scan::no_rule);
  for (const auto& [record, id] : pairs) {
    fired.push_back({record, id});
    if (lowest[record] == scan::no_rule) lowest[record] = id;
  }
  EXPECT_EQ(to_host(backend, records->fired(column.view())), fired);
  EXPECT_EQ(to_host(backend, records->first_rules(column.view())), lowest);
}

/// In pieces of up to `most` bytes, each of which it also counts in a second stream.
template <class Backend>
match_list streamed(const Backend& backend, any_scanner& scanner, const std::string& text,
                    random_patterns& random, std::size_t most) {
  any_stream listing{scanner};
  any_stream counting{scanner};
  match_list all;
  const auto add = [&](const buffer<scan::match>& list, std::uint64_t count) {
    EXPECT_EQ(list.size(), count);
    for (const scan::match& each : to_host(backend, list)) all.emplace_back(each.end, each.id);
  };
  for (std::size_t first = 0, size = 0; first < text.size(); first += size) {
    size = random.below(most + 1);
    const buffer<char> piece = to_device(backend, text.substr(first, size));
    add(listing.feed(piece), counting.feed_count(piece));
  }
  add(listing.finish(), counting.finish_count());
  return all;
}

bool takes_streams(any_scanner& scanner) {
  try {
    const any_stream stream{scanner};
    return true;
  } catch (const error& refusal) {
    EXPECT_EQ(refusal.code(), errc::unsupported);
    return false;
  }
}

TYPED_TEST(PerlEnds, BlocksRecordsAndStreamsAgreeWithPcre2) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count = seeds_for<TypeParam>(6, 1000);
  std::uint64_t streams = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    random_patterns random{seed};
    testing::Message account;
    std::vector<scan::rule> rules{{4, "a+b"}};
    for (std::size_t left = seed % 3 == 0 ? 1 + random.below(4) : 1; left > 0; --left) {
      scan::rule& made =
          rules.emplace_back(random.rule(static_cast<std::uint32_t>(random.below(6))));
      made.pattern = "(?=)(?:" + made.pattern + ')';
      made.flags += made.id == 3 ? "H" : "";
      made.by_line = random.below(4) == 0;
      account << made.id << ":/" << made.pattern << '/' << made.flags << made.by_line << ' ';
    }
    std::vector<std::string> texts(1 + random.below(4));
    for (std::string& text : texts) text = random.text();
    // Past a stream's history.
    while (seed % 4 == 0 && texts[0].size() < 700) texts[0] += random.text();
    SCOPED_TRACE(account << "seed " << seed << " on " << testing::PrintToString(texts));
    record_match_list expected;
    if (!find_ends(rules, texts, expected)) continue;

    const scan::filter filter = seed % 5 == 0 ? scan::filter::on : scan::filter::automatic;
    const auto scanner = make_scanner(backend, scan::compile(rules),
                                      {perl_engines[random.below(2)], random.below(9), filter},
                                      random.below(2) == 0 ? tuning::tiny : tuning::standard);
    const buffer<char> block = to_device(backend, texts[0]);
    const match_list in_block = of_first_record(expected);
    ASSERT_EQ(pairs_of(backend, scanner->find_all(block)), in_block);
    ASSERT_EQ(scanner->count(block), in_block.size());
    expect_records(backend, *scanner, texts, expected);
    if (!takes_streams(*scanner)) continue;
    ASSERT_EQ(
        streamed(backend, *scanner, texts[0], random, 3 + texts[0].size() / (1 + random.below(9))),
        in_block);
    ++streams;
  }
  EXPECT_GE(streams, count / 4);
}

TYPED_TEST(PerlEnds, AStreamCarriesMatchesThatAreLongerThanItsHistory) {
  const auto& backend = this->backend();
  const std::string digits(5000, '7');
  const std::string text =
      "x" + digits + " -" + digits + ".5 <" + digits + ">ok <" + digits + ">no";
  const std::vector<scan::rule> rules{
      {1, R"((?<![0-9.+-])(?>[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)))"},
      {2, "<[^>]*+>(?!no)"},
      {3, R"((?<=x7{100})7*+ )", "H"},
      {4, R"(([ok])\1|(.)\2\2\.)"}};
  record_match_list expected;
  ASSERT_TRUE(find_ends(rules, {text}, expected));
  ASSERT_EQ(expected.size(), 7U);
  const auto scanner = make_scanner(backend, scan::compile(rules));
  random_patterns random{1};
  for (const std::size_t most : {is_simulated<TypeParam> ? 5000 : 100, 9000})
    EXPECT_EQ(streamed(backend, *scanner, text, random, most), of_first_record(expected));
}

TYPED_TEST(PerlEnds, AStreamNamesEachRuleThatItCannotDecide) {
  const auto scanner = make_scanner(this->backend(), scan::compile({{1, "a(?=.*b)"},
                                                                    {2, "a+(?!b)"},
                                                                    {3, R"((a+)\1)"},
                                                                    {4, "(?<=a{300})b"},
                                                                    {5, "a+(?=a(?>b|c))"}}));
  const error fault = error_of([&] { const any_stream stream{*scanner}; });
  EXPECT_EQ(fault.code(), errc::unsupported);
  ASSERT_EQ(fault.refusals().size(), 3U);
  const std::string start = ": a stream cannot decide it, since ";
  EXPECT_TRUE(
      std::string{fault.refusals()[0].what()}.starts_with("rule 1" + start + "a lookahead"));
  EXPECT_TRUE(
      std::string{fault.refusals()[1].what()}.starts_with("rule 3" + start + "it may have"));
  EXPECT_TRUE(
      std::string{fault.refusals()[2].what()}.starts_with("rule 4" + start + "it may look"));
}

TYPED_TEST(PerlEnds, TimeIsLinear) {
  const auto& backend = this->backend();
  const std::uint64_t size = is_simulated<TypeParam> ? 20'000 : 1'000'000 / slowdown;
  const auto scanner = make_scanner(
      backend, scan::compile({{1, "(?=(a*))a*b"}, {2, "(?:a+)+(?!a)"}, {3, "(?<=a)a*?(?=a*$)"}}));
  scanner->count_work();
  EXPECT_EQ(to_host(backend, scanner->count_by_id(to_device(backend, std::string(size, 'a')))),
            (std::vector<std::uint64_t>{0, 1, size}));
  EXPECT_EQ(scanner->take_work().by_id.size(), 3U);
}

TYPED_TEST(PerlEnds, ALongCountCostsAsMuchAsAShortOne) {
  const std::string text(40'000, 'a');
  const auto steps_of = [&](const std::string& gap) {
    const auto scanner =
        make_scanner(this->backend(), scan::compile({{0, "(?<!x)a" + gap + "[^a]"}}),
                     {.chunk_bytes = text.size() / 2, .filter = scan::filter::off});
    scanner->count_work();
    EXPECT_TRUE(scanner->find_all(to_device(this->backend(), text)).empty());
    return scanner->take_work().steps;
  };
  const std::uint64_t usual = steps_of(".{0,9}");
  for (const char* gap : {".{0,3000}", ".{0,3000}?", "a{0,3000}+", ".{3000}", ".{2000,3000}"})
    EXPECT_LE(steps_of(gap), 2 * usual) << gap;
}

TYPED_TEST(PerlEnds, ManyIdsAreMarkedAFewAtATime) {
  if (TypeParam::lanes != 1) GTEST_SKIP() << "only the host's loop differs";
  const cpu_backend backend{{.budget = 8U << 20U}};
  std::vector<scan::rule> rules;
  std::string text(1U << 20U, ' ');
  match_list expected;
  for (std::uint32_t id = 0; id < 40; ++id) {
    rules.push_back({id, std::to_string(100 + id) + (id % 4 == 0 ? "" : "(?= )")});
    text.replace(4 * (40 - id), 3, std::to_string(100 + id));
    expected.emplace(expected.begin(), 4 * (40 - id) + 3, id);
  }
  EXPECT_EQ(pairs_of(backend, make_scanner(backend, scan::compile(rules))->find_all(text)),
            expected);
}

TYPED_TEST(PerlEnds, WhatCannotTakeThemNamesTheRule) {
  const auto& backend = this->backend();
  const scan::program rules = scan::compile({{1, "a"}, {7, "b(?!c)"}});
  const auto scanner = make_scanner(backend, rules, {}, tuning::tiny);
  const auto message_of = [](auto call) { return std::string{error_of(call).what()}; };
  EXPECT_TRUE(message_of([&] {
                scanner->find_all_async(std::string{}, {}, nullptr);
              }).starts_with("rule 7: Perl's syntax needs the host"));
  EXPECT_TRUE(message_of([&] {
                scan::start_finder{scanner->backend(), rules};
              }).starts_with("rule 7, column 2: lookaround is not supported for starts"));
  EXPECT_TRUE(message_of([&] { scan::lexer{scanner->backend(), rules}; }).starts_with("rule 7"));
  EXPECT_TRUE(message_of([] {
                std::ignore = scan::compile({{1, "a*+"}});
              }).starts_with("rule 1, column 1: the pattern matches the empty string"));
}

}  // namespace
}  // namespace vyre::test
