// `--backend auto` without a GPU: a second CPU scanner with another plan and other pieces stands
// in.
#include "scan/handover.hpp"

#include <gtest/gtest.h>
#include <array>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <vyre/io/detail/memory_source.hpp>
#include <vyre/runtime/open_backend.hpp>

#include "scan/merged_scanner.hpp"
#include "scan/pace.hpp"

namespace vyre::cli {
namespace {

using namespace std::chrono_literals;

/// Can be read once, in order. It may fail where it would end.
class pipe_source final : public io::source {
 public:
  explicit pipe_source(std::string_view bytes, bool fails = false) : bytes_{bytes}, fails_{fails} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    EXPECT_EQ(offset, given_);
    if (given_ == bytes_.size() && std::exchange(fails_, false))
      throw error{errc::io, "the pipe", "it broke", "mend it"};
    const std::size_t count = bytes_.copy(into.data(), std::min(into.size(), 5000UL), given_);
    given_ += count;
    return {count, count == 0};
  }

 private:
  std::string_view bytes_;
  bool fails_;
  std::size_t given_ = 0;
};

struct listing {
  std::string text;
  std::vector<scan::match> matches;
  std::vector<scan::match_span> spans;
  bool operator==(const listing&) const = default;
};

listing list_with(rule_scanner& scanner, io::source&& input) {
  listing all;
  const auto take = [&](const scanned_part& part) {
    all.text += part.text;
    all.matches.insert(all.matches.end(), part.matches.begin(), part.matches.end());
    all.spans.insert(all.spans.end(), part.spans.begin(), part.spans.end());
  };
  const auto feed = scanner.open_list(take, 0);
  const std::uint64_t size = feed->feed(input);
  feed->finish();
  EXPECT_EQ(size, all.text.size());
  return all;
}

class Handover : public ::testing::Test {
 protected:
  Handover() {
    // A match at nearly every offset, one that spans pieces, one only once, and two alphabets.
    const std::vector<scan::rule> rules{{1, "[ab]"},  {2, "a[^x]*b\n"},        {3, "bb", "H"},
                                        {4, "[a\n]"}, {5, R"(\w{4}\s)", "8W"}, {6, R"(\xA9a)"}};
    for (const auto& group : scan::detail::group_by_alphabet(rules, 6))
      compiled_.groups.push_back({group, scan::detail::compile_group(group), false});
    compiled_.ids = {1, 2, 3, 4, 5, 6};
    std::mt19937 draw{7};
    while (text_.size() < 600'000)
      text_ += std::array{"a", "a", "b", "b", "\n", "\xC3\xA9"}[draw() % 6];
  }

  void use_one_group() {
    while (compiled_.groups.size() > 1) compiled_.groups.pop_back();
    const auto ids = compiled_.groups.front().rules.ids();
    compiled_.ids.assign(ids.begin(), ids.end());
  }

  std::unique_ptr<rule_scanner> on_cpu(std::uint64_t budget, const piece_watch& watch = nullptr) {
    scan_request request = request_;
    request.choices.engine = watch ? scan::engine::bit_parallel : scan::engine::automatic;
    return make_scanner(
        open_backend({.choice = backend_choice::cpu, .threads = 2, .budget = budget}), compiled_,
        request, {.watch = watch});
  }

  /// The first scanner seems to take no time until it has had `easy_bytes`, and then a minute.
  std::unique_ptr<rule_scanner> slow_after(std::uint64_t easy_bytes) {
    setting_.make_first = [=, this](const piece_watch& watch) {
      return on_cpu(2U << 20U, [=, this](std::uint64_t bytes, seconds /*spent*/) {
        const bool turns_hard = seen_ <= easy_bytes && (seen_ += bytes) > easy_bytes;
        watch(bytes, turns_hard ? 60s : 0s);
        // It throws once the second is ready.
        for (int tries = 0; turns_hard && second_works_ && tries < 10'000; ++tries) {
          std::this_thread::sleep_for(1ms);
          watch(0, 0s);
        }
      });
    };
    setting_.make_second = [this] {
      ++starts_;
      if (!second_works_) throw std::runtime_error{"no GPU"};
      return on_cpu(64U << 20U);
    };
    seen_ = 0;
    std::unique_ptr<rule_scanner> scanner = make_handover(setting_);
    scanner->expect(text_.size());
    return scanner;
  }

  listing expected() { return list_with(*on_cpu(64U << 20U), io::detail::memory_source{text_}); }

  compiled_rules compiled_;
  scan_request request_;
  handover_setting setting_;
  std::string text_;
  std::uint64_t seen_ = 0;
  std::atomic<int> starts_ = 0;
  bool second_works_ = true;
};

TEST_F(Handover, AQuickJobStartsNoSecond) {
  const auto scanner = slow_after(unlimited);
  EXPECT_TRUE(list_with(*scanner, io::detail::memory_source{text_}) == expected());
  EXPECT_TRUE(list_with(*scanner, pipe_source{text_}) == expected());
  EXPECT_EQ(starts_, 0);
}

TEST_F(Handover, AFileGivesEachByteAndMatchOnce) {
  use_one_group();
  for (const scan_format format : {scan_format::ends, scan_format::spans}) {
    request_.format = format;
    for (const std::uint64_t easy_bytes : {50'000, 300'000}) {
      const auto scanner = slow_after(easy_bytes);
      EXPECT_TRUE(list_with(*scanner, io::detail::memory_source{text_}) == expected());
      EXPECT_GT(scanner->report().taken_over_at.value_or(0), easy_bytes);
      EXPECT_LT(scanner->report().taken_over_at.value_or(0), text_.size());
    }
  }
}

TEST_F(Handover, APipeIsReadOnce) {
  ASSERT_GT(compiled_.groups.size(), 1U);
  for (const bool merges : {true, false}) {
    if (!merges) use_one_group();
    const auto scanner = slow_after(20'000);
    EXPECT_TRUE(list_with(*scanner, pipe_source{text_}) == expected());
    EXPECT_TRUE(scanner->report().taken_over_at);
  }
}

TEST_F(Handover, AFaultThatWasReadAheadIsStillReported) {
  use_one_group();
  const auto scanner = slow_after(20'000);
  EXPECT_THROW(list_with(*scanner, pipe_source{std::string_view{text_}.substr(0, 200'000), true}),
               error);
  EXPECT_TRUE(scanner->report().taken_over_at);
}

TEST_F(Handover, CountsAreAddedOnce) {
  std::vector<std::uint64_t> counts(compiled_.ids.size());
  const auto scanner = slow_after(20'000);
  pipe_source input{text_};
  const auto feed = scanner->open_count(counts, 0);
  EXPECT_EQ(feed->feed(input), text_.size());
  feed->finish();
  EXPECT_TRUE(scanner->report().taken_over_at);
  std::vector<std::uint64_t> listed(counts.size());
  for (const scan::match& found : expected().matches) ++listed[found.id - 1];
  EXPECT_EQ(counts, listed);
}

TEST_F(Handover, AFeedKeepsItsScannerAfterItsFirstSource) {
  use_one_group();
  second_works_ = false;  // So that nothing waits for it.
  const auto scanner = slow_after(20'000);
  std::vector<std::uint64_t> counts(compiled_.ids.size());
  const auto feed = scanner->open_count(counts, 0);
  for (const std::string& part : {text_.substr(0, 1000), text_.substr(1000)}) {
    io::detail::memory_source input{part};
    feed->feed(input);
  }
  feed->finish();
  EXPECT_EQ(starts_, 0);
  EXPECT_EQ(std::reduce(counts.begin(), counts.end()), expected().matches.size());
}

TEST_F(Handover, TheFirstGoesOnIfTheSecondFails) {
  second_works_ = false;
  auto scanner = slow_after(20'000);
  EXPECT_TRUE(list_with(*scanner, pipe_source{text_}) == expected());
  EXPECT_FALSE(scanner->report().taken_over_at);
  scanner.reset();
  EXPECT_EQ(starts_, 1);
}

TEST_F(Handover, BatchesMoveOverToo) {
  const std::filesystem::path path = std::filesystem::path{::testing::TempDir()} /
                                     ("vyre_handover_" + std::to_string(std::random_device{}()));
  std::ofstream{path} << text_.substr(0, 20'000);
  const input file{.path = path, .size = 20'000};
  file_batch files{1U << 20U, 1};
  ASSERT_EQ(files.add({&file, 1}, io::decoding::none), 1U);
  std::filesystem::remove(path);

  const auto scanner = slow_after(unlimited);
  scanner->expect(std::uint64_t{1} << 50U);
  const std::size_t matches = scanner->find_all(files).size();
  for (const stopwatch waiting; !scanner->report().taken_over_at && waiting.elapsed() < 60s;)
    ASSERT_EQ(scanner->find_all(files).size(), matches);
  EXPECT_TRUE(scanner->report().taken_over_at);
}

TEST(Pace, AGpuSavesOnlyWhereTheCpuIsSlowerThanTheBus) {
  constexpr std::uint64_t gigabyte = 1'000'000'000;
  const auto saving = [](std::uint64_t expected, std::uint64_t done, seconds spent) {
    pace cpu;
    cpu.expect(expected);
    cpu.add(done, spent);
    return cpu.saving().count();
  };
  EXPECT_NEAR(saving(11 * gigabyte, gigabyte, 1s), 9, 1e-6);
  EXPECT_LT(saving(1000 * gigabyte, gigabyte, 50ms), 0);
  EXPECT_EQ(saving(gigabyte, gigabyte, 9s), 0);
  EXPECT_NEAR(saving(0, gigabyte, 2s), 1.9, 1e-6) << "a pipe";
  EXPECT_EQ(saving(1000 * gigabyte, 1'000'000, 5ms), 0) << "too early to say";
}

}  // namespace
}  // namespace vyre::cli
