// The tokens of one rule with a lazy repeat are the matches of PCRE2's global search, less the
// empty ones. The patterns are seeded.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>

#include <vyre/scan/lexer.hpp>

#include "matches/random_cases.hpp"
#include "scan/tuned_backend.hpp"
#include "span_oracle.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(LazyTokens);

bool automata_take(const scan::rule& rule) {
  try {
    return !scan::compile({rule}).has_perl_syntax();
  } catch (const error&) {
    return false;
  }
}

scan::rule lazy_rule(random_patterns& random) {
  scan::rule made = random.rule(1);
  made.flags += 'V';
  const auto part = [&] {
    do made.pattern = random.rule(1).pattern;
    while (made.pattern.empty() || !automata_take(made));
    return "(?:" + made.pattern + ')';
  };
  constexpr std::array lazy_repeats{"*?", "+?", "??", "{1,3}?", "{2,}?"};
  std::string pattern = part();
  pattern += part();
  pattern += lazy_repeats[random.below(lazy_repeats.size())];
  made.pattern = pattern + part();
  return made;
}

TYPED_TEST(LazyTokens, AgreeWithPcre2) {
  const auto& backend = this->backend();
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t count = seeds_for<TypeParam>(10, 200);
  std::uint64_t refused = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    random_patterns random{seed};
    scan::rule rule = lazy_rule(random);
    rule.by_line = seed % 5 == 0;
    std::string text = random.text();
    text += random.text();
    if (rule.by_line) std::erase(text, '\r');  // An automaton takes a lone one for a line's end.
    SCOPED_TRACE(::testing::Message{} << '/' << rule.pattern << '/' << rule.flags << " seed "
                                      << seed << " on " << ::testing::PrintToString(text));
    perl_matches matches;
    if (!find_with_oracle({rule}, {text}, matches)) continue;
    span_list expected;
    for (const perl_match& each : matches) {
      if (each.start != each.end) expected.push_back({each.start, each.end, each.id});
    }
    try {
      scan::lexer lexer{
          tuned_backend{backend, tuning::standard},
          scan::compile({rule}),
          {.engine = seed % 2 == 0 ? scan::engine::automatic : scan::engine::bit_parallel,
           .chunk_bytes = random.below(20)}};
      ASSERT_EQ(to_host(backend, lexer.tokenize(to_device(backend, text))), expected);
    } catch (const error& fault) {
      ASSERT_EQ(fault.code(), errc::limit_exceeded) << fault.what();
      ++refused;
    }
  }
  EXPECT_LE(refused, count / 100);
}

}  // namespace
}  // namespace vyre::test
