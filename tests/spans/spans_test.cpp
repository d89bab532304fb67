// Starts and tokens against the oracle, and against closed forms on the texts that are hard to do
// in parallel. The matches come from the oracle too, so that no scanner need be compiled.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>
#include <vyre/scan.hpp>

#include "regex/conformance.hpp"
#include "scan/any_scanner.hpp"
#include "span_oracle.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(Spans);

constexpr std::array both_walkers{scan::engine::automatic, scan::engine::bit_parallel};

scan::options choose(scan::engine engine, std::uint64_t chunk_bytes = 0) {
  return {.engine = engine, .chunk_bytes = chunk_bytes};
}

template <class Backend>
buffer<scan::match> matches_of(const Backend& backend, std::span<const scan::match_span> spans) {
  std::vector<scan::match> matches;
  for (const scan::match_span& each : spans) matches.push_back({each.end, each.id});
  return to_device(backend, matches);
}

/// Names the first difference only, since the lists may be long.
::testing::AssertionResult same(const span_list& found, const span_list& expected) {
  if (found == expected) return ::testing::AssertionSuccess();
  const auto [left, right] =
      std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
  return ::testing::AssertionFailure()
         << "span " << left - found.begin() << " is "
         << (left == found.end() ? "missing" : ::testing::PrintToString(*left)) << ", not "
         << (right == expected.end() ? "missing" : ::testing::PrintToString(*right));
}

template <class Backend>
::testing::AssertionResult finds(const Backend& backend, scan::start_finder<tuned_backend>& finder,
                                 std::string_view text, const span_list& expected,
                                 std::size_t skew = 0) {
  const device_text input{backend, text, skew};
  return same(to_host(backend, finder.find(input, matches_of(backend, expected))), expected);
}

/// Gives each piece the matches that a `scan::stream` would: those up to two bytes before its end.
template <class Backend, class PieceBytes>
::testing::AssertionResult streams(const Backend& backend,
                                   scan::start_finder<tuned_backend>& finder, std::string_view text,
                                   const span_list& expected, PieceBytes piece_bytes) {
  span_list found;
  const auto keep = [&](const buffer<scan::match_span>& list) {
    for (const scan::match_span& each : to_host(backend, list)) found.push_back(each);
  };
  std::span<const scan::match_span> left = expected;
  for (std::size_t fed = 0; fed < text.size();) {
    const device_text piece{backend, text.substr(fed, piece_bytes()), fed % 16};
    fed += piece.size();
    std::size_t count = 0;
    while (count < left.size() && left[count].end + 2 <= fed) ++count;
    keep(finder.feed(piece, matches_of(backend, left.first(count))));
    left = left.subspan(count);
  }
  keep(finder.finish(matches_of(backend, left)));
  return same(found, expected);
}

template <class Backend>
::testing::AssertionResult lexes(const Backend& backend, scan::lexer<tuned_backend>& lexer,
                                 std::string_view text, const span_list& expected,
                                 std::size_t skew = 0) {
  const device_text input{backend, text, skew};
  return same(to_host(backend, lexer.tokenize(input)), expected);
}

template <class Backend>
void expect_starts(const Backend& backend, const std::vector<scan::rule>& rules,
                   std::string_view text, const span_list& expected) {
  SCOPED_TRACE(rules[0].pattern.substr(0, 40));
  for (const scan::engine engine : both_walkers) {
    scan::start_finder finder{tuned_backend{backend, tuning::standard}, scan::compile(rules),
                              choose(engine)};
    EXPECT_TRUE(finds(backend, finder, text, expected, 3));
    EXPECT_TRUE(streams(backend, finder, text, expected, [&] { return text.size() / 2 + 1; }));
  }
}

template <class Backend>
void expect_tokens(const Backend& backend, const std::vector<scan::rule>& rules,
                   std::string_view text, const span_list& expected) {
  SCOPED_TRACE(rules[0].pattern.substr(0, 40));
  for (const scan::engine engine : both_walkers) {
    scan::lexer lexer{tuned_backend{backend, tuning::standard}, scan::compile(rules),
                      choose(engine)};
    EXPECT_TRUE(lexes(backend, lexer, text, expected, 3));
  }
}

/// `count` spans of `length` bytes, `step` apart.
span_list every(std::size_t step, std::size_t length, std::size_t count, std::uint32_t id) {
  span_list list;
  for (std::size_t index = 0; index < count; ++index) {
    list.push_back({index * step, index * step + length, id});
  }
  return list;
}

std::string repeated(std::string_view unit, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index) text += unit;
  return text;
}

std::vector<scan::rule> c_rules() {
  io::rule_list list;
  list.add_file(io::read_file(VYRE_C_RULES), "c.rules");
  return {list.rules().begin(), list.rules().end()};
}

TYPED_TEST(Spans, StartsAreLeftmost) {
  const auto& backend = this->backend();
  expect_starts(backend, {{0, "ab"}, {1, "b+"}}, "abb", {{0, 2, 0}, {1, 2, 1}, {1, 3, 1}});
  expect_starts(backend, {{7, "a{2,4}b"}, {7, "cb"}}, "aaaaab cb", {{1, 6, 7}, {7, 9, 7}});
  expect_starts(backend, {{1, R"(\b\w+n\b)", "H"}}, "an inn", {{0, 2, 1}});
  expect_starts(backend, {{1, "a*", "V"}}, "ba", {{0, 0, 1}, {1, 1, 1}, {1, 2, 1}});
  expect_starts(backend, {{1, "^.*$", "m"}}, "ab\nc\n", {{0, 2, 1}, {3, 4, 1}});
  expect_starts(backend, {{1, ".x", "8"}}, "a\u20ACx", {{1, 5, 1}});
  expect_starts(backend, {{1, "a*", "V"}}, "", {{0, 0, 1}});
}

TYPED_TEST(Spans, TokensAreLongestThenLowest) {
  const auto& backend = this->backend();
  expect_tokens(backend, {{0, "ab"}, {1, "b+"}}, "abb", {{0, 2, 0}, {2, 3, 1}});
  expect_tokens(backend, {{9, "[a-z]+"}, {4, "if"}}, "if iffy", {{0, 2, 4}, {3, 7, 9}});
  expect_tokens(backend, {{1, "a", "H"}, {2, "b*", "V"}}, "a-ab",
                {{0, 1, 1}, {2, 3, 1}, {3, 4, 2}});
  expect_tokens(backend, {{1, "a"}, {2, R"(\bb)"}, {3, "c$"}}, "ab bcc\n",
                {{0, 1, 1}, {3, 4, 2}, {5, 6, 3}});
  expect_tokens(backend, {{1, R"(a\bb)"}}, "ab", {});
  expect_tokens(backend, {{1, "a"}}, "", {});
}

TYPED_TEST(Spans, ALazyRepeatEndsATokenWherePerlWould) {
  const auto& backend = this->backend();
  expect_tokens(backend, {{1, "<.*?>"}}, "<a><b>", every(3, 3, 2, 1));
  expect_tokens(backend, {{1, R"(/\*.*?\*/)", "s"}, {2, "[/*]"}}, "/*\n*/*/**/ /*",
                {{0, 5, 1}, {5, 6, 2}, {6, 10, 1}, {11, 12, 2}, {12, 13, 2}});
  // The longest wins between rules, even if they share an id, and within one that is not lazy.
  expect_tokens(backend, {{1, "a+?"}, {1, "aab"}, {2, "c|cc"}, {3, "d|dde??"}}, "aaabccdd",
                {{0, 1, 1}, {1, 4, 1}, {4, 6, 2}, {6, 7, 3}, {7, 8, 3}});
  expect_tokens(backend, {{1, "a*?", "V"}}, "aa", every(1, 1, 2, 1));
  expect_tokens(backend, {{1, R"(\b.+?\b)"}}, "ab cd", {{0, 2, 1}, {2, 3, 1}, {3, 5, 1}});
  expect_tokens(backend, {{1, R"(a+?\bb)"}}, "ab", {});
  expect_starts(backend, {{1, "<.*?>"}}, "<a><b>", {{0, 3, 1}, {0, 6, 1}});
  EXPECT_TRUE(throws(errc::limit_exceeded, "rule 7: as a token with a lazy repeat", [&] {
    return scan::lexer{tuned_backend{backend, tuning::standard},
                       scan::compile({{1, "a"}, {7, "<.*?a.{20}>"}})};
  }));
}

TYPED_TEST(Spans, RandomRulesAgreeWithTheOracle) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t runs = number_from_environment("VYRE_RUNS", scaled<TypeParam>(250));
  for (std::uint64_t seed = first; seed < first + runs && !this->HasFailure(); ++seed) {
    pattern_generator random{seed, {.depth = 1 + static_cast<int>(seed % 3)}};
    const std::vector<random_rule> rules = random.rules(1 + random.below(6));
    const std::string text = random.text(rules, random.below(400), seed % 4 != 0);
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(rules));
    const scan::program program = scan::compile(plain_rules(rules));
    const span_oracle oracle{rules, text};
    const span_list spans = oracle.spans();
    const span_list tokens = oracle.tokens();
    for (const scan::engine engine : both_walkers) {
      constexpr std::array<std::uint64_t, 4> chunk_sizes{0, 1, 16, 50};
      const scan::options choices = choose(engine, chunk_sizes[random.below(chunk_sizes.size())]);
      scan::start_finder finder{tuned_backend{backend, tuning::standard}, program, choices};
      scan::lexer lexer{tuned_backend{backend, tuning::standard}, program, choices};
      EXPECT_TRUE(streams(backend, finder, text, spans,
                          [&] { return random.below(random.below(2) == 0 ? 6 : 300); }));
      EXPECT_TRUE(finds(backend, finder, text, spans, random.below(16)));
      EXPECT_TRUE(lexes(backend, lexer, text, tokens, random.below(16)));
    }
  }
}

// Random rules seldom live long. These do, over hundreds of chunks and so several levels of a scan.
TYPED_TEST(Spans, LongWalksAgreeWithTheOracle) {
  const auto& backend = this->backend();
  const std::vector<std::vector<scan::rule>> rule_sets{
      {{1, "c(?:[ab][ab][ab])*c"}, {2, "c[ab]"}, {3, "ba"}},
      {{1, R"(c[^c]*c\b)"}, {1, "cb(?:..)*ca"}, {2, "aab?"}},
      {{1, "c[ab]*a[ab]{6}c"}, {2, R"(\Bc.{0,40}b)"}, {3, "^(?:.{7})+c", "s"}},
      {{1, "c.*?cb"}, {2, "ca(?:..)+?c"}, {3, "b{2,5}?a"}}};
  for (std::size_t seed = 0; seed < 2 * rule_sets.size(); seed += is_simulated<TypeParam> ? 3 : 1) {
    const std::vector<scan::rule>& rules = rule_sets[seed / 2];
    SCOPED_TRACE("seed " + std::to_string(seed));
    pattern_generator random{seed};
    std::string text(5000, 'a');
    for (char& each : text) {
      each = random.below(seed % 2 == 0 ? 100 : 1500) == 0 ? 'c' : "ab"[random.below(2)];
    }
    const span_oracle oracle{rules, text};
    const span_list spans = oracle.spans();
    for (const scan::engine engine : both_walkers) {
      scan::start_finder finder{tuned_backend{backend, tuning::standard}, scan::compile(rules),
                                choose(engine, 16)};
      scan::lexer lexer{tuned_backend{backend, tuning::standard}, scan::compile(rules),
                        choose(engine, 16)};
      EXPECT_TRUE(finds(backend, finder, text, spans, seed));
      EXPECT_TRUE(streams(backend, finder, text, spans, [&] { return random.below(3000); }));
      EXPECT_TRUE(lexes(backend, lexer, text, oracle.tokens(), seed));
    }
  }
}

TYPED_TEST(Spans, ConformancePatternsAgreeWithTheOracle) {
  const auto& backend = this->backend();
  const auto directory = scan_data_directory();
  if (!directory) GTEST_SKIP() << "VYRE_DATA_DIR is not set";
  const std::vector<conformance_pattern> patterns = load_conformance(*directory);
  const std::size_t step = detail::ceil_div(
      patterns.size(), number_from_environment("VYRE_RUNS", scaled<TypeParam>(120)));
  for (std::size_t index = 0; index < patterns.size(); index += step) {
    const std::span<const scan::rule> rules{&patterns[index].rule, 1};
    SCOPED_TRACE("pattern " + std::to_string(rules[0].id));
    const scan::options choices = choose(both_walkers[index / step % 2], 16);
    scan::start_finder finder{tuned_backend{backend, tuning::standard}, scan::compile(rules),
                              choices};
    scan::lexer lexer{tuned_backend{backend, tuning::standard}, scan::compile(rules), choices};
    for (const conformance_case& each : patterns[index].cases) {
      if (each.input.size() > 100) continue;  // The oracle is cubic.
      const span_oracle oracle{rules, each.input};
      EXPECT_TRUE(finds(backend, finder, each.input, oracle.spans()));
      EXPECT_TRUE(lexes(backend, lexer, each.input, oracle.tokens()));
    }
  }
}

TYPED_TEST(Spans, CLexer) {
  const std::string source = "x->y+=.5e+3f;/* \"*\" **/ L\"a\\\"b\"@'\\''// c\\\nd\n..";
  const span_list expected{{0, 1, 5},   {1, 3, 6},   {3, 4, 5},   {4, 6, 6},   {6, 12, 4},
                           {12, 13, 6}, {13, 23, 1}, {23, 24, 0}, {24, 31, 2}, {32, 36, 3},
                           {36, 43, 1}, {43, 44, 0}, {44, 45, 6}, {45, 46, 6}};
  const std::vector<scan::rule> rules = c_rules();
  expect_tokens(this->backend(), rules, source, expected);

  pattern_generator random{1};
  std::string text;
  while (text.size() < scaled<TypeParam>(40'000)) {
    text += source.substr(random.below(source.size()), random.below(source.size()));
  }
  expect_tokens(this->backend(), rules, text, span_oracle{rules, text}.tokens());
}

// Quadratic work on these sizes would not finish.
TYPED_TEST(Spans, LongMatchesStayLinear) {
  const auto& backend = this->backend();
  const std::size_t size = 2 * scaled<TypeParam>(50'000);
  const std::string run(size, 'a');
  span_list prefixes;
  for (std::size_t end = 2; end <= size; ++end) prefixes.push_back({0, end, 1});
  expect_starts(backend, {{1, "a+"}}, run, prefixes);
  expect_starts(backend, {{1, "a.*b", "s"}}, 'a' + std::string(size - 1, 'b'), prefixes);
  expect_starts(backend, {{1, "a.*b", "s"}}, "-a" + std::string(size, '-') + 'b',
                {{1, size + 3, 1}});
  expect_starts(backend, {{1, "^(aa)*b"}}, run + 'b', {{0, size + 1, 1}});
  expect_starts(backend, {{1, "(aa)*b"}}, run + "ab", {{1, size + 2, 1}});
}

TYPED_TEST(Spans, TokensThatNeverResynchroniseStayLinear) {
  const auto& backend = this->backend();
  const std::size_t half = scaled<TypeParam>(50'000);
  const std::size_t size = 2 * half;
  const std::string run(size, 'a');
  expect_tokens(backend, {{1, "aa"}}, run + 'a', every(2, 2, half, 1));
  expect_tokens(backend, {{1, R"("[^"]*")"}}, repeated("\"x\"y", half / 2),
                every(4, 3, half / 2, 1));
  expect_tokens(backend, {{1, "a"}, {2, "a*b"}}, run, every(1, 1, size, 1));
  expect_tokens(backend, {{1, "a"}, {2, "(aa)*b"}}, run + "ab", {{0, 1, 1}, {1, size + 2, 2}});
  expect_tokens(backend, c_rules(), "/*" + run + "*/", {{0, size + 4, 1}});
  expect_tokens(backend, c_rules(), "/*" + run, {{0, 1, 6}, {1, 2, 6}, {2, size + 2, 5}});
}

TYPED_TEST(Spans, ManyStates) {
  const auto& backend = this->backend();
  pattern_generator random{2};
  std::vector<scan::rule> words{{0, "<[^>]*>"}};
  std::string text;
  for (std::uint32_t index = 0; index < 400; ++index) {
    std::string word(5 + random.below(10), 'a');
    for (char& each : word) each = "abcd"[random.below(4)];
    if (index % 2 == 0) text += word;
    words.push_back({1 + index % 2, word});
  }
  expect_starts(backend, words, text, span_oracle{words, text}.spans());
  // A table by age does for the first text, only a second for the next, and none for the last.
  scan::lexer lexer{tuned_backend{backend, tuning::standard}, scan::compile(words),
                    choose(scan::engine::automatic, 512)};
  std::uint64_t tables = 0;
  for (const std::size_t gap : {0U, 100U, 400U}) {
    const std::string tagged = (text + text).substr(0, 2048 - gap / 2) + '<' + text.substr(0, gap) +
                               '>' + text.substr(0, 200);
    const span_list expected = span_oracle{words, tagged}.tokens();
    const device_text input{backend, tagged};
    const telemetry before = backend.telemetry();
    const buffer<scan::match_span> found = lexer.tokenize(input);
    EXPECT_EQ((backend.telemetry() - before).synchronisations, ++tables);
    EXPECT_TRUE(same(to_host(backend, found), expected));
    expect_tokens(backend, words, tagged, expected);
  }

  const std::string run(600, 'a');
  expect_starts(backend, {{1, "a{1,500}b"}}, run + 'b', {{100, 601, 1}});
  expect_tokens(backend, {{1, "a{1,500}"}}, run, {{0, 500, 1}, {500, 600, 1}});
  // The DFA of this one would have 2^20 states in either direction.
  const std::vector<scan::rule> explosive{{1, "c[ab]{20}a[ab]*a[ab]{20}c"}};
  const std::string sample = "-c" + run + 'c';
  expect_starts(backend, explosive, sample, {{1, 603, 1}});
  expect_tokens(backend, explosive, sample, {{1, 603, 1}});
}

TYPED_TEST(Spans, OrdinaryTextSynchronisesOnce) {
  const auto& backend = this->backend();
  const scan::program program = scan::compile({{1, "a+b"}});
  scan::start_finder finder{tuned_backend{backend, tuning::standard}, program};
  scan::lexer lexer{tuned_backend{backend, tuning::standard}, program};
  const device_text text{backend, repeated("aab ", 500)};
  const buffer<scan::match> matches = matches_of(backend, every(4, 3, 500, 1));
  const telemetry before = backend.telemetry();
  EXPECT_EQ(finder.find(text, matches).size(), 500U);
  EXPECT_EQ(lexer.tokenize(text).size(), 500U);
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 2U);
}

TYPED_TEST(Spans, RefusesWhatIsNoMatch) {
  const auto& backend = this->backend();
  scan::start_finder finder{tuned_backend{backend, tuning::standard},
                            scan::compile({{1, "a+b"}, {3, "aab"}})};
  const device_text text{backend, "aab"};
  const scan::match_span good{0, 3, 1};
  for (const scan::match_span bad : span_list{{0, 3, 2}, {0, 4, 1}, {0, 2, 1}, {0, 2, 3}}) {
    const buffer<scan::match> matches = matches_of(backend, span_list{good, bad, bad});
    EXPECT_TRUE(
        throws(errc::invalid_argument, "item 1 ", [&] { return finder.find(text, matches); }));
  }
  EXPECT_TRUE(finds(backend, finder, "aab", {good}));

  // A stream refuses a match whose bytes are gone, and goes on.
  EXPECT_TRUE(finder.feed(device_text{backend, "aab" + std::string(20, 'a')}, {}).empty());
  const device_text piece{backend, "b"};
  EXPECT_TRUE(throws(errc::invalid_argument, "item 0 ",
                     [&] { return finder.feed(piece, matches_of(backend, {&good, 1})); }));
  EXPECT_TRUE(finder.feed(piece, {}).empty());
  const span_list last{{3, 24, 1}};
  EXPECT_TRUE(same(to_host(backend, finder.finish(matches_of(backend, last))), last));
}

TYPED_TEST(Spans, AListOverTheBudgetIsAnError) {
  const TypeParam backend{{.budget = 1U << 20}};
  scan::lexer lexer{tuned_backend{backend, tuning::standard}, scan::compile({{1, "a"}})};
  EXPECT_TRUE(throws(errc::out_of_budget, "50000 spans", [&] {
    return lexer.tokenize(device_text{backend, std::string(50'000, 'a')});
  }));
  EXPECT_TRUE(lexes(backend, lexer, "ba", {{1, 2, 1}}));
}

}  // namespace
}  // namespace vyre::test
