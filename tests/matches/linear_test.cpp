// Patterns and texts on which backtracking takes quadratic time or worse, and so would never end.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "matches/found.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(LinearTime);

template <class Backend>
constexpr std::uint64_t run_bytes = is_simulated<Backend> ? 20'000 : 1'000'000 / slowdown;

template <class Backend>
std::uint64_t count_of(const Backend& backend, const char* pattern, const std::string& text) {
  return scan::matcher{backend, {{0, pattern}}}.count(to_device(backend, text));
}

TYPED_TEST(LinearTime, ARunThatNearlyMatches) {
  const std::string run(run_bytes<TypeParam>, 'a');
  for (const char* pattern : {"(a+)+$", "(?=(a*))a*b", "(a|aa)+b", "(?:a*)*b", "(?>a*)a", ".*.*=.*",
                              "(?<=a)a*+b", "a(?!a*!)", R"(\B(?:a?){20}a{20}b)"})
    EXPECT_EQ(count_of(this->backend(), pattern, run + '!'), 0U) << pattern;
}

TYPED_TEST(LinearTime, EachMatchLooksToTheEnd) {
  const std::uint64_t size = run_bytes<TypeParam>;
  EXPECT_EQ(count_of(this->backend(), "a*b|a", std::string(size, 'a')), size);
  const perl_matches found = found_by(this->backend(), {0, "(?=(a*))a"}, std::string(size, 'a'));
  ASSERT_EQ(found.size(), size);
  for (std::uint64_t start = 0; start < size; ++start) {
    const std::vector group{static_cast<std::int64_t>(start), static_cast<std::int64_t>(size)};
    ASSERT_EQ(found[start], (perl_match{0, start, start + 1, 0, group}));
  }
}

TYPED_TEST(LinearTime, OneMatchSetsItsGroupsInManyChunks) {
  const auto size = static_cast<std::int64_t>(run_bytes<TypeParam>);
  const std::string run(run_bytes<TypeParam>, 'a');
  const std::string text = "<b" + run + 'b' + run + "> <a>";
  EXPECT_EQ(found_by(this->backend(), {0, "<(?:(a+)+c|(b)|(a)|(d))*>"}, text),
            (perl_matches{{0,
                           0,
                           text.size() - 4,
                           0,
                           {-1, -1, size + 2, size + 3, 2 * size + 2, 2 * size + 3, -1, -1}},
                          {0,
                           text.size() - 3,
                           text.size(),
                           0,
                           {-1, -1, -1, -1, 2 * size + 6, 2 * size + 7, -1, -1}}}));
}

// No chunk can tell these states from the text near it.
TYPED_TEST(LinearTime, StatesThatDependOnAllTheRest) {
  std::mt19937 random{1};
  std::string text(run_bytes<TypeParam>, 'a');
  for (char& each : text) each = "aaaaa,\""[random() % 7];
  std::uint64_t commas = 0;
  bool is_quoted = false;
  for (std::size_t at = text.size(); at-- != 0; is_quoted = is_quoted != (text[at] == '"'))
    commas += text[at] == ',' && !is_quoted ? 1 : 0;
  EXPECT_EQ(count_of(this->backend(), R"re(,(?=(?:[^"]*"[^"]*")*[^"]*$))re", text), commas);
  EXPECT_EQ(count_of(this->backend(), "(?=(?:.{37})+$)", text), text.size() / 37);
}

TYPED_TEST(LinearTime, AHardRuleLeavesTheOthersAlone) {
  const auto& backend = this->backend();
  const std::uint64_t size = run_bytes<TypeParam>;
  scan::matcher matcher{backend, {{1, "(x)"}, {2, "(a+)+$|(y)"}, {3, R"((.)y\1)"}}};
  const auto at = static_cast<std::int64_t>(size);
  EXPECT_EQ(fetch(backend, matcher.groups(to_device(backend, std::string(size, 'a') + "xyx"))),
            (perl_matches{{0, size, size + 1, 1, {at, at + 1}},
                          {0, size, size + 3, 3, {at, at + 1}},
                          {0, size + 1, size + 2, 2, {-1, -1, at + 1, at + 2}},
                          {0, size + 2, size + 3, 1, {at + 2, at + 3}}}));
  EXPECT_EQ(matcher.count(to_device(backend, std::string{"xa"})), 2U);
}

}  // namespace
}  // namespace vyre::test
