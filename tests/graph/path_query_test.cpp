#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/graph/path_query.hpp>

#include "support/errors.hpp"

namespace vyre::graph {
namespace {

constexpr named_kind path_kinds[] = {{"a", 1}, {"b", 2}, {"c", 1ULL << 63}, {"ab", 3}, {"none", 0}};

struct letter {
  std::uint64_t kinds;
  bool inverse;
};

using word = std::vector<letter>;
using offsets = std::set<std::size_t>;

bool accepts(const path_query& query, const word& steps) {
  const detail::path_automaton& automaton = query.automaton();
  std::set<std::uint32_t> active(automaton.initial.begin(), automaton.initial.end());
  for (const letter step : steps) {
    std::set<std::uint32_t> next;
    for (const std::uint32_t index : active) {
      const detail::path_position& at = automaton.positions[index];
      if ((at.kinds & step.kinds) == 0 || at.inverse != step.inverse) continue;
      const std::uint32_t* const first = automaton.followers.data() + at.first_follower;
      next.insert(first, first + at.followers);
    }
    active = next;
  }
  return active.contains(0);
}

/// A random expression, which matches words by the definitions of its operators.
struct naive_path {
  char operation = 'k';
  named_kind kind{};
  std::vector<std::pair<named_kind, bool>> excluded;  ///< And whether it is behind a ^.
  std::vector<naive_path> operands;

  naive_path(std::mt19937& random, int depth) {
    if (depth > 0) operation = "k///|||*+?^!"[random() % 12];
    if (operation == 'k') kind = path_kinds[random() % 17 / 4];
    while (operation == '!' && random() % 3 != 0) {
      excluded.emplace_back(path_kinds[random() % 5], random() % 3 == 0);
    }
    const int count = operation == 'k' || operation == '!'   ? 0
                      : operation == '/' || operation == '|' ? 2
                                                             : 1;
    for (int index = 0; index < count; ++index) operands.emplace_back(random, depth - 1);
  }

  [[nodiscard]] int binding() const {
    return operation == '|' ? 0 : operation == '/' ? 1 : operation == '^' ? 2 : 3;
  }

  [[nodiscard]] std::string text(int least_binding = 0) const {
    if (binding() < least_binding) return "( " + text() + ")";
    if (operation == 'k') return std::string{kind.name};
    if (operation == '!') {
      std::string list;
      for (const auto& [each, inverse] : excluded) {
        list.append(list.empty() ? "" : "|").append(inverse ? "^" : "").append(each.name);
      }
      return excluded.size() == 1 ? '!' + list : "!(" + list + ')';
    }
    const std::string first = operands[0].text(binding());
    if (operands.size() == 2) return first + operation + operands[1].text(binding());
    return operation == '^' ? operation + first : first + operation;
  }

  [[nodiscard]] bool takes(std::uint64_t kinds, bool backwards) const {
    if (operation == 'k') return !backwards && (kinds & kind.mask) != 0;
    bool goes_that_way = excluded.empty() && !backwards;
    for (const auto& [each, inverse] : excluded) {
      if (inverse != backwards) continue;
      goes_that_way = true;
      kinds &= ~each.mask;
    }
    return goes_that_way && kinds != 0;
  }

  [[nodiscard]] offsets ends(const word& steps, const offsets& starts, bool inverse) const {
    offsets found;
    if (operands.empty()) {
      for (const std::size_t at : starts) {
        if (at < steps.size() && takes(steps[at].kinds, steps[at].inverse != inverse))
          found.insert(at + 1);
      }
      return found;
    }
    if (operation == '^') return operands[0].ends(steps, starts, !inverse);
    if (operation == '/') {
      const offsets middle = operands[inverse ? 1 : 0].ends(steps, starts, inverse);
      return operands[inverse ? 0 : 1].ends(steps, middle, inverse);
    }
    for (const naive_path& operand : operands) found.merge(operand.ends(steps, starts, inverse));
    for (std::size_t known = 0; (operation == '*' || operation == '+') && known != found.size();) {
      known = found.size();
      found.merge(operands[0].ends(steps, found, inverse));
    }
    if (operation == '*' || operation == '?') found.insert(starts.begin(), starts.end());
    return found;
  }
};

std::size_t steps_of(std::string_view expression) {
  return path_query{expression, path_kinds}.automaton().positions.size() - 1;
}

std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  while (times-- > 0) text += part;
  return text;
}

::testing::AssertionResult refuses(std::string_view expression, errc code, std::string_view text) {
  return test::throws(code, text, [&] { return path_query{expression, path_kinds}; });
}

TEST(path_query, matches_the_words_of_a_naive_matcher) {
  std::size_t matches = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::mt19937 random{seed};
    const naive_path naive{random, static_cast<int>(1 + (seed % 5))};
    const path_query query{naive.text(), path_kinds};
    for (int trial = 0; trial < 60; ++trial) {
      word steps(random() % 6);
      for (letter& step : steps) {
        step = {path_kinds[random() % 4].mask | path_kinds[random() % 5].mask, random() % 5 == 0};
      }
      const bool expected = naive.ends(steps, {0}, false).contains(steps.size());
      ASSERT_EQ(accepts(query, steps), expected) << naive.text() << ", seed " << seed;
      matches += expected && steps.size() > 1 ? 1 : 0;
    }
  }
  EXPECT_GT(matches, 3000U);
}

TEST(path_query, merges_positions_that_act_alike) {
  EXPECT_EQ(steps_of("(a|b|c)*"), 1U);
  EXPECT_EQ(steps_of("a|^b|c|^a"), 2U);
  EXPECT_EQ(steps_of("a/a*"), 1U);
  EXPECT_EQ(steps_of("a/b/c|a/b/a"), 3U);
  EXPECT_EQ(steps_of("a/b/c|c/b/c"), 3U);
  EXPECT_EQ(steps_of("a*/^b/(a|c)+"), 3U);
  EXPECT_EQ(steps_of("a/none/b|c"), 1U);
  EXPECT_TRUE((path_query{"a/x", {{"a", 1}, {"x", 0}}}.automaton().initial.empty()));
}

TEST(path_query, lists_its_kinds) {
  EXPECT_EQ(kinds_in_path(" x* / ^<a b>/(a->b|x|</f/g>)+ "),
            (std::vector<std::string>{"x", "a b", "a->b", "/f/g"}));
  EXPECT_TRUE(test::throws(errc::syntax, "column 3", [] { return kinds_in_path("x/"); }));
}

TEST(path_query, reads_every_name_as_it_writes_it) {
  EXPECT_EQ(path_name("rdf:type"), "rdf:type");
  EXPECT_EQ(path_name("/film/genre"), "</film/genre>");
  EXPECT_EQ(path_name("<http://x/y>"), "<<http://x/y>>");
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random{seed};
    std::string name(random() % 6, ' ');
    for (char& each : name) each = "x<>\\ /)&!"[random() % 9];
    ASSERT_EQ(kinds_in_path(path_name(name) + "/y"), (std::vector<std::string>{name, "y"}));
  }
}

TEST(path_query, gives_the_column_of_a_fault) {
  EXPECT_TRUE(refuses("", errc::syntax, "path, column 1: the expression ends"));
  EXPECT_TRUE(refuses("a/|b", errc::syntax, "column 3: '|' stands where a kind should"));
  EXPECT_TRUE(refuses("a/()", errc::syntax, "column 4: ')' stands"));
  EXPECT_TRUE(refuses("a/(b|c", errc::syntax, "column 3: this ( is never closed"));
  EXPECT_TRUE(refuses("a/b)", errc::syntax, "column 4: this ) closes no group"));
  EXPECT_TRUE(refuses("a/<b", errc::syntax, "column 3: this < is never closed"));
  EXPECT_TRUE(refuses("(a b)", errc::syntax, "column 4: two steps have no operator"));
  EXPECT_TRUE(refuses("!(a/b)", errc::syntax, "column 4: a negated set holds only names"));
  EXPECT_TRUE(refuses("!(a|b", errc::syntax, "column 2: this ( is never closed"));
  EXPECT_TRUE(refuses("!!a", errc::syntax, "column 2: '!' stands where a kind should"));
  EXPECT_TRUE(refuses("a&b", errc::unsupported, "column 2: & asks for two paths"));
}

TEST(path_query, names_an_unknown_kind_with_close_spellings) {
  const auto says = [](std::string_view name, std::string_view text) {
    return test::throws(errc::invalid_argument, text, [&] {
      return path_query{name, {{"Load", 1}, {"Store", 2}, {"stare", 4}, {"DirectFlow", 8}}};
    });
  };
  EXPECT_TRUE(says("Load/laod", "column 6: no kind is named 'laod'"));
  EXPECT_TRUE(says("laod", "the closest is 'Load'."));
  EXPECT_TRUE(says("store", "the closest is 'Store'."));
  EXPECT_TRUE(says("stire", "the closest are 'Store', 'stare'."));
  EXPECT_TRUE(says("Direct", "the closest is 'DirectFlow'."));
  EXPECT_TRUE(says("call", "use one of 'Load', 'Store', 'stare', 'DirectFlow'."));
}

TEST(path_query, works_up_to_its_limits_and_refuses_past_them) {
  EXPECT_EQ(steps_of(repeated("a?/", path_limits::steps - 1) + "b"), path_limits::steps);
  EXPECT_TRUE(refuses(repeated("a/", path_limits::steps) + "a", errc::limit_exceeded, "steps"));
  EXPECT_TRUE(refuses(repeated("(a|^a)/", 512) + "a", errc::limit_exceeded, "1024 steps"));
  EXPECT_EQ(steps_of(repeated("a|", 30000) + "b"), 1U);
  EXPECT_EQ(steps_of(repeated("^", 30000) + "a" + repeated("+?", 15000)), 1U);
  EXPECT_EQ(steps_of(repeated("(", 100) + "a" + repeated(")*", 100)), 1U);
  EXPECT_TRUE(refuses(repeated("(", 60000), errc::limit_exceeded, "column 101: groups nest"));
  EXPECT_TRUE(refuses(repeated("a|", 40000) + "a", errc::limit_exceeded, "65536 bytes"));
}

}  // namespace
}  // namespace vyre::graph
