// An NFA that keeps priorities has Perl's match and groups. PCRE2 is the oracle.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <pcre2.h>

#include "simulate.hpp"

namespace vyre::test {
namespace {

/// The two ends of the match, and then of each group. It is empty if there is no match.
using offsets = std::vector<std::size_t>;

constexpr std::size_t most_groups = 40;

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

/// Follows each position's edges in their order, and backtracks.
class first_path {
 public:
  first_path(const automata::nfa& source, std::string_view text) : source_{source}, text_{text} {}

  offsets find() {
    for (std::size_t start = 0; start <= text_.size(); ++start) {
      offsets marks(2 * most_groups, PCRE2_UNSET);
      marks[0] = start;
      if (offsets found = follow(0, start, marks); !found.empty()) return found;
    }
    return {};
  }

 private:
  offsets follow(std::uint32_t from, std::size_t offset, const offsets& marks) {
    if (!failed_.emplace(from, offset).second) return {};
    const unsigned ahead = symbol_ending_at(text_, offset + 1);
    const automata::condition here = automata::between(
        automata::kind_of(symbol_ending_at(text_, offset)), automata::kind_of(ahead));
    for (const automata::interval& to : source_.follow(from)) {
      const automata::edge_label& label = source_.label_of(to);
      if ((label.when & here) == automata::never || !source_.positions[to.first].symbols[ahead])
        continue;
      offsets next = marks;
      for (std::uint32_t link = label.marks; link != 0; link = source_.marks[link].next)
        next.at(source_.marks[link].slot) = offset;
      next[1] = offset;
      if (!source_.positions[to.first].accepts) next = follow(to.first, offset + 1, next);
      if (!next.empty()) return next;
    }
    return {};
  }

  const automata::nfa& source_;
  std::string_view text_;
  std::set<std::pair<std::uint32_t, std::size_t>> failed_;
};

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
