// Every public call of the scan, with the default policy.
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>

#include "hip/like_gfx90a.hpp"

namespace vyre::test {
namespace {

constexpr std::string_view two_matches = "abb cd";

scan::program two_rules() {
  return scan::compile({{1, "ab+ "}, {2, "cd$"}});
}

TYPED_TEST(EveryCall, OfAScanner) {
  const auto& device = this->device();
  const auto text = to_device(device, two_matches);
  scan::scanner scanner{device, two_rules()};
  EXPECT_FALSE(scanner.tune(text).candidates.empty());

  const std::vector<scan::match> expected{{4, 1}, {6, 2}};
  EXPECT_EQ(to_host(device, scanner.find_all(text)), expected);
  EXPECT_EQ(scanner.count(text), 2U);
  EXPECT_EQ(to_host(device, scanner.count_by_id(text)), (std::vector<std::uint64_t>{1, 1}));

  buffer<scan::match> list{device, 2};
  buffer<scan::scan_status> status{device, 1};
  scanner.reserve({.text_bytes = text.size()});
  scanner.find_all_async(text, list.view(), status.data());
  EXPECT_EQ(to_host(device, list), expected);
}

TYPED_TEST(EveryCall, OfStreamsAndRecords) {
  const auto& device = this->device();
  const auto text = to_device(device, two_matches);
  scan::scanner scanner{device, two_rules()};

  scan::stream stream{scanner};
  EXPECT_EQ(stream.feed(text).size(), 1U);
  EXPECT_EQ(stream.finish().size(), 1U);
  EXPECT_EQ(stream.feed_count(text), 1U);
  EXPECT_EQ(stream.finish_count(), 1U);

  io::host_scanner host{scanner};
  EXPECT_EQ(host.count(two_matches).matches, 2U);
  EXPECT_EQ(host.find_all(two_matches, [](const io::piece& /*piece*/) {}).matches, 2U);

  scan::record_scanner records{scanner};
  const auto offsets = this->words({0, 3, 6});
  EXPECT_EQ(records.find_all({text, offsets}).size(), 1U);
  EXPECT_EQ(to_host(device, records.count_by_id({text, offsets})),
            (std::vector<std::uint64_t>{0, 1}));
  EXPECT_EQ(to_host(device, records.first_rules({text, offsets})),
            (std::vector<std::int64_t>{scan::no_rule, 2}));
}

TYPED_TEST(EveryCall, OfStartsAndTokens) {
  const auto& device = this->device();
  const auto text = to_device(device, two_matches);
  const auto matches = to_device(device, std::vector<scan::match>{{4, 1}, {6, 2}});
  const std::vector<scan::match_span> expected{{0, 4, 1}, {4, 6, 2}};
  EXPECT_EQ(to_host(device, scan::lexer{device, two_rules()}.tokenize(text)), expected);

  scan::start_finder starts{device, two_rules()};
  EXPECT_EQ(to_host(device, starts.find(text, matches)), expected);
  EXPECT_EQ(to_host(device, starts.feed(text, matches.view().first(1))), std::vector{expected[0]});
  EXPECT_EQ(to_host(device, starts.finish(matches.view().subspan(1))), std::vector{expected[1]});
}

// A gfx90a has under a third of an H100's shared memory, and warps twice as wide to divide it
// among.
TYPED_TEST(EveryCall, LeavesEachEngineRoomForItsTables) {
  const auto& device = this->device();
  std::minstd_rand random{1};
  for (const std::uint32_t words : {3U, 60U, 3000U}) {
    std::vector<scan::rule> rules;
    for (std::uint32_t id = 0; id < words; ++id) {
      std::string word(9, ' ');
      for (char& letter : word) letter = static_cast<char>('a' + (random() % 26));
      rules.push_back({id, word});
    }
    const scan::program program = scan::compile(rules);
    const auto text = to_device(device, rules.back().pattern + ' ' + rules.front().pattern);
    for (const scan::options& choices : {scan::options{.filter = scan::filter::on},
                                         {.engine = scan::engine::table},
                                         {.engine = scan::engine::thread_word},
                                         {.engine = scan::engine::warp_word},
                                         {.engine = scan::engine::multi_warp_word}}) {
      EXPECT_EQ(to_host(device, scan::scanner{device, program, choices}.find_all(text)),
                (std::vector<scan::match>{{9, words - 1}, {19, 0}}))
          << words << " words, " << name(choices.engine);
    }
  }
}

}  // namespace
}  // namespace vyre::test
