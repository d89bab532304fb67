// An NFA that keeps priorities has Perl's match and groups. PCRE2 is the oracle.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include <pcre2.h>

#include "first_path.hpp"
#include "simulate.hpp"

namespace vyre::test {
namespace {

using offsets = first_path::offsets;

constexpr std::size_t most_groups = first_path::most_groups;

offsets perl_match(const std::string& pattern, const std::string& text) {
  int fault = 0;
  std::size_t place = 0;
  const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code{
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                    PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS, &fault, &place, nullptr),
      pcre2_code_free};
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data{
      pcre2_match_data_create(most_groups, nullptr), pcre2_match_data_free};
  const int groups = pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                 0, 0, data.get(), nullptr);
  EXPECT_GE(groups, PCRE2_ERROR_NOMATCH) << pattern;
  if (groups <= 0) return {};
  const std::size_t* found = pcre2_get_ovector_pointer(data.get());
  offsets result{found, found + (std::ptrdiff_t{2} * groups)};
  result.resize(2 * most_groups, PCRE2_UNSET);
  return result;
}

std::string random_ordered_pattern(std::mt19937& random, unsigned depth) {
  const auto one_of = [&](std::initializer_list<const char*> choices) {
    return std::string{choices.begin()[random() % choices.size()]};
  };
  std::string pattern;
  for (auto items = random() % 4; items > 0; --items) {
    if (random() % 6 == 0) {
      pattern += one_of({"|", "|", "^", "$", R"(\b)", R"(\B)"});
      continue;
    }
    pattern += depth > 0 && random() % 2 == 0
                   ? one_of({"(", "(", "(?:"}) + random_ordered_pattern(random, depth - 1) + ")"
                   : one_of({"a", "b", "[ab]", ".", "-"});
    if (random() % 2 == 0)
      pattern += one_of({"*", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}"}) + one_of({"", "", "?"});
  }
  return pattern;
}

automata::nfa with_priorities(const std::string& pattern) {
  return build_nfa(lowered({1, pattern, "V"}, automata::priorities::keep));
}

TEST(RegexPriorities, TheFirstPathIsPerlsMatch) {
  std::size_t with_groups = 0;
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    std::mt19937 random{seed};
    const std::string pattern = random_ordered_pattern(random, 3);
    const automata::nfa ordered = with_priorities(pattern);
    const automata::nfa plain = resolve_assertions(build_nfa(lowered({1, pattern, "V"})));
    const automata::nfa resolved = resolve_assertions(ordered);
    for (int count = 0; count < 6; ++count) {
      std::string text(random() % 8, ' ');
      for (char& letter : text) letter = "aab-\n"[random() % 5];
      const offsets expected = perl_match(pattern, text);
      ASSERT_EQ(first_path(ordered, text).find(), expected) << pattern << " on " << text;
      ASSERT_EQ(simulate(resolved, text), simulate(plain, text)) << pattern << " on " << text;
      if (!expected.empty() && expected[2] != PCRE2_UNSET) ++with_groups;
    }
  }
  EXPECT_GT(with_groups, 2000U);
}

TEST(RegexPriorities, RipgrepsFlagUSwapsLazyAndGreedy) {
  const auto end_of = [](const char* pattern) {
    const scan::rule rule{.id = 1, .pattern = pattern, .dialect = scan::dialect::ripgrep};
    return first_path(build_nfa(lowered(rule, automata::priorities::keep)), "aaa").find().at(1);
  };
  EXPECT_EQ(end_of("(?U)a+"), 1U);
  EXPECT_EQ(end_of("(?U)a+?"), 3U);
}

}  // namespace
}  // namespace vyre::test
