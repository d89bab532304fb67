// The DFAs that a matcher learns. MatchRandom and the conformance cases compare them with PCRE2;
// here the backtracker is the oracle, for the texts and rules that PCRE2 does not take.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan/detail/perl/dfa/learnt_dfas.hpp>

#include "matches/found.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

namespace perl = scan::detail::perl;

VYRE_BACKEND_SUITE(MatchDfa);

struct count_undecided {
  perl::search_space space;
  const perl::attempt_dfa* dfa;
  std::uint64_t* count;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t start) const {
    perl::start_cursor<Context> cursor{space, 0, {start, start + 1}};
    if (!cursor.find()) return;
    perl::offset memory[perl::attempt_dfa::walk_words];
    const perl::subject<Context> text = cursor.text();
    perl::dfa_walk<Context> walk{*dfa, text, space.tables.rules->groups, memory};
    if (walk.run(true, 1000) == perl::outcome::undecided)
      vyre::detail::relaxed::add(ctx, count, 1U);
  }
};

constexpr std::int64_t no_dfa = -1;

/// The starts whose attempts the rule's DFA leaves to the backtracker, once it has seen the text.
template <class Backend>
std::int64_t undecided(const Backend& backend, const scan::rule& rule, const std::string& text,
                       bool is_forced = true) {
  using policy = scan::default_policy<Backend>;
  const auto code =
      perl::write_code(perl::parse_rules({&rule, 1}), scan::detail::uploader::to(backend));
  const buffer<char> bytes = to_device(backend, text);
  const perl::search_space space{
      code.tables, {scan::detail::text_view::of(bytes.data(), bytes.size(), 16), {}, 1}, {}};
  perl::learnt_dfas<Backend, policy> dfas{backend, code, is_forced};
  const std::vector attempts{space.input.starts()};
  const perl::attempt_dfa* const dfa = dfas.prepare(space, attempts);
  if (dfa == nullptr) return no_dfa;
  auto count = vyre::detail::filled<std::uint64_t>(backend, 1, 0);
  scan::detail::for_each_index<policy>(backend, attempts[0],
                                       count_undecided{space, dfa, count.data()});
  return static_cast<std::int64_t>(to_host(backend, count)[0]);
}

TYPED_TEST(MatchDfa, DecidesAllButWhatItCannotSee) {
  const auto& backend = this->backend();
  const std::string text = "ab \"é\\\"b\" aab€\r\nb\n";
  for (const char* pattern :
       {R"((\w+)\b.*?$)", R"x((?s)"((?>\\.|[^\\"]+)*)")x", R"((?s)(?=.*€)(?!ab )(a|b)+?(?<!a))"})
    EXPECT_EQ(undecided(backend, {0, pattern, "8Wm"}, text), 0) << pattern;
  EXPECT_EQ(undecided(backend, {0, "(?s)b.", "8"}, "b\xFF bé"), 1);
  EXPECT_EQ(undecided(backend, {0, "(?s)b.", ""}, "b\xFF bé"), 0);
  EXPECT_EQ(undecided(backend, {0, "(?s)b(?<=ab)|a."}, text), 4);
  for (const char* pattern : {R"((a)\1)", "(?=(a))", "a.{0,64}b"})
    EXPECT_EQ(undecided(backend, {0, pattern}, text), no_dfa) << pattern;
}

TYPED_TEST(MatchDfa, IsLearntOnlyWhereItPays) {
  const auto& backend = this->backend();
  EXPECT_EQ(undecided(backend, {0, R"(\d+)"}, "1 22", false), no_dfa);
  if (is_simulated<TypeParam>) return;
  std::string text;
  while (text.size() < std::size_t{backend.traits().multiprocessors} << 19U) text += "1 and 2, ";
  EXPECT_LE(undecided(backend, {0, R"(\d+)"}, text, false), 2);  // The two ends may be unseen.
  EXPECT_NE(undecided(backend, {0, R"(\d+)"}, text, false), no_dfa);
}

template <class Backend>
void expect_as_backtracked(const Backend& backend, const scan::rule& rule,
                           const std::vector<std::string>& texts) {
  SCOPED_TRACE('/' + rule.pattern + '/' + rule.flags);
  scan::matcher learning{backend, {rule}, {scan::engine::table}};
  for (const std::string& text : texts) {
    const perl_matches expected = found_by(backend, rule, text);
    const buffer<char> bytes = to_device(backend, text);
    ASSERT_EQ(fetch(backend, learning.groups(bytes)), expected) << text.substr(0, 200);
    ASSERT_EQ(fetch(backend, learning.matches(bytes)), without_groups(expected));
  }
}

std::string random_text(std::mt19937_64& random, const std::vector<std::string_view>& pieces,
                        std::size_t count) {
  std::string text;
  for (; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TYPED_TEST(MatchDfa, StrayBytesAndLineEnds) {
  std::mt19937_64 random{1};
  std::vector<std::string> texts(seeds_for<TypeParam>(1, 20));
  for (std::string& text : texts) {
    text = random_text(
        random, {"a", "b", " ", "\t", "\r", "\n", "\r\n", "é", "語", "😀", "\xC3", "\xA9", "\xFF"},
        60);
  }
  for (const char* pattern : {R"(\b(\w+)\b|\B)", R"(([^a]*)(.)$)", R"(^|(?-u:\xA9)\w?|é)",
                              R"((?-u:[^b])(\S)?)", R"((?Rm)^(.*)$)"}) {
    for (const bool by_line : {false, true}) {
      expect_as_backtracked(
          this->backend(),
          {0, pattern, "8m", "", scan::dialect::ripgrep, scan::extent::any, by_line}, texts);
    }
  }
  for (const char* flags : {"", "8", "8W"})
    expect_as_backtracked(this->backend(), {0, R"((?<!\w)(\S+?)(?=\s|\Z)|\b)", flags}, texts);
}

TYPED_TEST(MatchDfa, PastEachOfItsLimits) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "it takes minutes";
  const auto& backend = this->backend();
  std::mt19937_64 random{2};
  std::vector<std::string> texts(4);
  for (std::string& text : texts) {
    for (unsigned line = 0; line < 3000 / slowdown; ++line)
      text += random_text(random, {"a", "b"}, 40) + '\n';
  }
  expect_as_backtracked(backend, {0, "[ab]*a[ab]{18}"}, texts);      // States.
  expect_as_backtracked(backend, {0, "([ab]*)(a[ab]{18})"}, texts);  // Events.
  const std::string long_line = random_text(random, {"a", "b"}, 3000);
  expect_as_backtracked(backend, {0, "(?:(a)|(b))*"}, {long_line});  // The events of one walk.
  expect_as_backtracked(backend, {0, "(?:[ab]?){600}b"}, {long_line.substr(0, 700)});  // Ways.
  expect_as_backtracked(backend, {0, "(x)a*(b)"}, {"xab x" + std::string(300'000, 'a') + 'b'});
  std::string letters;  // More than there are codes.
  std::string choice = "a";
  for (unsigned each = 0; each < 192; ++each) {
    const std::string one{static_cast<char>(0xD0 + each / 64), static_cast<char>(0x80 + each % 64)};
    letters += one + "a ";
    choice += '|' + one;
  }
  expect_as_backtracked(backend, {0, '(' + choice + ")+", "8"}, {letters});
}

// A large stack must not let a DFA decide what it could not in the pass that writes.
TYPED_TEST(MatchDfa, ACrowdedChunkIsWrittenAsItWasCounted) {
  if (is_simulated<TypeParam>) GTEST_SKIP() << "it takes minutes";
  const auto& backend = this->backend();
  std::string usual;
  for (unsigned line = 0; line < 300; ++line) usual += "xaaaaa;" + std::string(93, '.');
  const std::string text = usual.substr(0, 29'950) + std::string(900, 'c') +
                           std::string(20'000, 'z') + ".x" + std::string(1000, 'a') + ";." + usual;
  const scan::rule rule{0, "(?:(c)|(d))+|x[^;]*(a)[^;]*(a)[^;]*(b)Q|x[^;]*;|z"};
  const buffer<char> bytes = to_device(backend, text);
  scan::matcher learning{backend, {rule}, {scan::engine::table, 30'000}};
  scan::matcher linear{backend, {rule}, {scan::engine::lazy_dfa}};
  EXPECT_TRUE(fetch(backend, learning.groups(bytes)) == fetch(backend, linear.groups(bytes)));
}

}  // namespace
}  // namespace vyre::test
