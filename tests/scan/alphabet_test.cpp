// A program compiled for codes must find what one compiled for UTF-8 finds, in streams and records.
#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan/detail/alphabet/stream_transcoder.hpp>

#include "any_scanner.hpp"
#include "regex/random_patterns.hpp"
#include "regex/simulate.hpp"
#include "support/backends.hpp"
#include "support/effort.hpp"

namespace vyre::test {
namespace {

scan::program compile_for_codes(const std::vector<scan::rule>& rules) {
  return scan::detail::compile_group(scan::detail::group_by_alphabet(rules, 1).at(0));
}

auto make_transcoder(const any_scanner& owner) {
  if (scan::detail::alphabet_of(owner.rules()) == nullptr) throw std::logic_error{"no codes"};
  return scan::detail::make_executor<scan::detail::transcoder>(owner.backend(), owner.rules());
}

VYRE_BACKEND_SUITE(Alphabet);

template <class Items>
auto pick(std::mt19937_64& random, const Items& items) {
  return items[random() % std::size(items)];
}

std::vector<scan::rule> random_unicode_rules(std::mt19937_64& random) {
  static const char* const items[]{"a",      "é",         "€",          "😀",    ".",
                                   R"(\pL)", R"(\P{Ll})", "[^aя]",      "[а-я]", R"(\p{Han})",
                                   "(?i:ſ)", R"(\b)",     R"([\pS\d])", "(?m:$)"};
  static const char* const repeats[]{"", "", "", "+", "{2}", "{1,3}"};
  std::vector<scan::rule> rules{{0, R"(\p{Greek})", "8"}};
  for (std::uint32_t id = 1; id < 6; ++id) {
    std::string pattern = std::string{"(?:"} + items[random() % 11] + ')';
    for (auto more = random() % 3; more != 0; --more) {
      pattern += std::string{"(?:"} + pick(random, items) + ')' + pick(random, repeats);
    }
    rules.push_back({id, pattern, id == 5 ? "8H" : "8"});
  }
  return rules;
}

/// Long runs of ASCII take the kernels' short way.
std::string random_unicode_text(std::mt19937_64& random, std::size_t units) {
  static const std::string pieces[]{"a",
                                    "a",
                                    "S",
                                    "7",
                                    " ",
                                    "\n",
                                    "é",
                                    "É",
                                    "я",
                                    "€",
                                    "😀",
                                    "中",
                                    "σ",
                                    "ſ",
                                    "\x80",
                                    "\xC3",
                                    "\xE2\x82",
                                    "\xF0\x9F\x98",
                                    "\xC0\x80",
                                    "\xE0\x9F\xBF",
                                    "\xED\xA0\x80",
                                    "\xF4\x90\x80\x80",
                                    "\xFF",
                                    std::string(150, '-')};
  std::string text;
  while (units-- != 0) text += pick(random, pieces);
  return text;
}

TEST(AlphabetChoice, CodesAreUsedOnlyWhereTheyAreExactAndGain) {
  const auto uses_codes = [](const std::vector<scan::rule>& rules) {
    return scan::detail::group_by_alphabet(rules, 1).at(0).encoding != nullptr;
  };
  const scan::rule letters{1, R"(\pL{9000})", "8"};
  EXPECT_TRUE(uses_codes({letters, {2, R"(\bcat\w)"}}));
  EXPECT_FALSE(uses_codes({{1, R"(\pL)", "8"}, {2, "a.b"}}));
  EXPECT_FALSE(uses_codes({{1, R"(\pL)", "8"}, {2, R"(\B)"}}));
  EXPECT_FALSE(uses_codes({{1, "шерлок", "8i"}}));
  EXPECT_FALSE(uses_codes({{1, "a.*b", "8", "", scan::dialect::ripgrep}}));

  // With the letters and the rest, 125 more sets take the last code.
  std::vector<scan::rule> rules{{1, R"(\pL)", "8"}};
  for (char32_t each = U'一'; rules.size() <= 125; ++each) {
    rules.push_back({2, encode_character(each, true), "8"});
  }
  EXPECT_TRUE(uses_codes(rules));
  rules.push_back({2, "é", "8"});
  EXPECT_FALSE(uses_codes(rules));
}

TEST(AlphabetChoice, RulesThatCannotShareCodesGetGroupsOfTheirOwn) {
  const auto indices_of = [](const std::vector<scan::rule>& rules) {
    std::vector<std::vector<std::size_t>> lists;
    for (const auto& group : scan::detail::group_by_alphabet(rules, 3))
      lists.push_back(group.indices);
    return lists;
  };
  using lists = std::vector<std::vector<std::size_t>>;
  const scan::rule bytes{1, "a.b"};
  EXPECT_EQ(indices_of({bytes, {2, R"(\pL)", "8"}}), (lists{{0, 1}}));
  EXPECT_EQ(indices_of({bytes, {2, R"(\pL{9})", "8"}, {3, "c"}, {2, "d"}}),
            (lists{{1, 3}, {0, 2}}));
  EXPECT_EQ(indices_of({bytes, {1, R"(\pL{9})", "8"}}), (lists{{0, 1}}));

  std::vector<scan::rule> wide(3, {0, R"(\pL{9})", "8"});
  for (std::uint32_t id = 0; id < wide.size(); ++id) {
    wide[id].id = id;
    for (char32_t each = 0; each < 100; ++each)
      wide[id].pattern += encode_character(U'一' + (100 * id) + each, true);
  }
  EXPECT_EQ(indices_of(wide), (lists{{0}, {1}, {2}}));
}

TYPED_TEST(Alphabet, StreamsCutAnywhereGiveTheEndsInBytes) {
  const auto& backend = this->backend();
  constexpr std::size_t headroom = scan::detail::headroom_bytes;
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(4, 60); ++seed) {
    std::mt19937_64 random{seed};
    const std::vector<scan::rule> rules = random_unicode_rules(random);
    const std::string text = random_unicode_text(random, seed % 2 == 0 ? 12 : 300);
    const match_list expected = simulate(scan::compile(rules), text);
    const auto coded = compile_for_codes(rules);
    const auto scanner = make_scanner(backend, coded);
    const auto stream = open_stream(*scanner);
    const auto table = make_transcoder(*scanner);
    scan::detail::stream_transcoder codes{backend, table.get()};

    match_list found;
    const auto take = [&](const auto& piece, buffer<scan::match> list) {
      codes.restore(piece, list.view());
      for (const scan::match& each : to_host(backend, list)) {
        EXPECT_GE(each.end, codes.settled());
        found.emplace_back(each.end, each.id);
      }
      codes.commit(piece);
    };
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view bytes = rest.substr(0, random() % (random() % 2 == 0 ? 4 : 900));
      rest.remove_prefix(bytes.size());
      auto room = to_device(backend, std::string(headroom, '?').append(bytes));
      const auto piece = codes.stage(
          {{reinterpret_cast<std::byte*>(room.data()) + headroom, bytes.size()}}, bytes);
      take(piece, stream->feed(piece.codes));
    }
    const auto held = codes.stage_end();
    take(held, stream->feed(held.codes));
    take(codes.stage_end(), stream->finish());
    ASSERT_EQ(found, expected) << "seed " << seed;
  }
}

TYPED_TEST(Alphabet, NoCharacterRunsFromOneRecordIntoTheNext) {
  const auto& backend = this->backend();
  for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(4, 60); ++seed) {
    std::mt19937_64 random{seed};
    const std::vector<scan::rule> rules = random_unicode_rules(random);
    const scan::program direct = scan::compile(rules);
    std::string text = random_unicode_text(random, 300);
    if (seed % 2 == 0) text.resize(text.size() / 64 * 64);
    std::vector<std::uint64_t> offsets{0};
    std::vector<scan::record_match> expected;
    for (std::uint32_t record = 0; offsets.back() < text.size(); ++record) {
      const std::string bytes = text.substr(offsets.back(), random() % 20);
      for (const auto& [end, id] : simulate(direct, bytes)) expected.push_back({end, id, record});
      offsets.push_back(offsets.back() + bytes.size());
    }
    const auto coded = compile_for_codes(rules);
    const auto scanner = make_scanner(backend, coded);
    const auto records = open_records(*scanner);
    if (records == nullptr) GTEST_SKIP() << "this program has no records for the backend";
    const auto table = make_transcoder(*scanner);
    const auto bytes = to_device(backend, text);
    const auto bounds = to_device(backend, offsets);
    const auto column = table->rewrite(bytes.view(), bounds.view());
    buffer<scan::record_match> found = records->find_all({column.codes, column.record_offsets});
    table->restore(column, found.view(), {});
    ASSERT_TRUE(to_host(backend, found) == expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace vyre::test
