// A text in ranges against the naive matcher, and against one block where it is too long for that.
#include <gtest/gtest.h>

#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#ifdef __NVCC__
#include <vyre/backends/cuda.cuh>
#endif
#include <vyre/mpi/file_range.hpp>
#include <vyre/mpi/range_scanner.hpp>

#include "regex/naive_oracle.hpp"
#include "support/differential.hpp"
#include "support/errors.hpp"
#include "world.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(MpiScan);

/// Counts the bytes that are read, and may fail at an offset.
class watched_source final : public io::source {
 public:
  explicit watched_source(std::string_view text, std::uint64_t fails_at = unlimited)
      : text_{text}, fails_at_{fails_at} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    const outcome got = text_.read(offset, into);
    if (offset + got.bytes > fails_at_) throw error{errc::io, "disk", "it broke", "replace it"};
    bytes_read += got.bytes;
    return got;
  }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return text_.size(); }

  std::atomic<std::uint64_t> bytes_read = 0;

 private:
  io::detail::memory_source text_;
  std::uint64_t fails_at_;
};

struct own_range {
  std::uint64_t first;
  std::uint64_t end;
  std::string_view text;

  own_range(std::string_view whole, std::uint64_t from, std::uint64_t to)
      : first{from}, end{to}, text{whole.substr(from, to - from)} {}
  own_range(const group& on, std::string_view whole)
      : own_range{whole, whole.size() * on.rank / on.size, whole.size() * (on.rank + 1) / on.size} {
  }
};

match_list as_pairs(const std::vector<scan::match>& list) {
  match_list pairs;
  for (const scan::match& found : list) pairs.emplace_back(found.end, found.id);
  return pairs;
}

/// Those of the whole text's matches that the contract gives to this rank.
match_list own_part(match_list all, const group& on, const own_range& range) {
  std::erase_if(all, [&](const auto& found) {
    return found.first + 2 <= range.first ||
           (found.first + 2 > range.end && on.rank + 1 != on.size);
  });
  return all;
}

std::vector<std::uint64_t> tally(const scan::program& program, const match_list& all) {
  std::vector<std::uint64_t> counts;
  for (const std::uint32_t id : program.ids())
    counts.push_back(std::count_if(all.begin(), all.end(),
                                   [&](const auto& found) { return found.second == id; }));
  return counts;
}

template <class Backend>
match_list as_one_block(const Backend& backend, scan::scanner<Backend>& scanner,
                        const std::string& text) {
  return as_pairs(to_host(backend, scanner.find_all(to_device(backend, text))));
}

scan::options plan_number(std::uint64_t number) {
  if (number % 3 == 0) return {};
  if (number % 3 == 1) return {.filter = scan::filter::on};
  return {.engine = scan::engine::bit_parallel};
}

TYPED_TEST(MpiScan, RandomRulesAndCutsAgreeWithTheNaiveMatcher) {
  on_each_group([&](const group& on) {
    for (std::uint64_t seed = 0; seed < seeds_for<TypeParam>(8, 45); ++seed) {
      pattern_generator random{(1000 * on.size) + seed};
      const std::vector<random_rule> rules = random.rules(1 + random.below(6));
      const std::string text =
          random.text(rules, seed % 5 == 0 ? random.below(6) : random.below(1500), seed % 2 == 0);
      std::vector<std::uint64_t> cuts{0, text.size()};
      while (cuts.size() <= static_cast<std::size_t>(on.size))
        cuts.push_back(random.below(text.size() + 1));
      std::sort(cuts.begin(), cuts.end());
      const own_range range{text, cuts[on.rank], cuts[on.rank + 1]};
      SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + describe(rules));

      const scan::program program = scan::compile(plain_rules(rules));
      scan::scanner scanner{this->backend(), program, plan_number(seed)};
      mpi::range_scanner ranges{on.communicator,
                                scanner,
                                {.host = {.threads = 1}, .warm_up_bytes = 1 + random.below(300)}};
      const match_list expected = naive_matches(rules, text);
      EXPECT_EQ(as_pairs(ranges.find_all(range.text)), own_part(expected, on, range));
      if (seed % 2 == 0) {
        EXPECT_EQ(ranges.count_by_id(watched_source{range.text}), tally(program, expected));
      }
    }
  });
}

TYPED_TEST(MpiScan, MatchesSpanEveryRank) {
  const scan::program program = scan::compile({{1, "BEGIN.*END", "s"},
                                               {2, "^BEGIN(?:a{7})*END$"},
                                               {3, "^BEGIN(?:aa)*END"},
                                               {4, "aaa", "H"},
                                               {5, "N[^E]*EN", "H"},
                                               {6, "GINa*b"}});
  const std::string text = "BEGIN" + std::string(7 * 9001, 'a') + "END\n";
  const match_list expected{
      {8, 4}, {text.size() - 2, 5}, {text.size() - 1, 1}, {text.size() - 1, 2}};
  on_each_group([&](const group& on) {
    for (std::uint64_t plan = 0; plan < 3; ++plan) {
      scan::scanner scanner{this->backend(), program, plan_number(plan)};
      mpi::range_scanner ranges{on.communicator, scanner, {.warm_up_bytes = 500}};
      const own_range range{on, text};
      EXPECT_EQ(as_pairs(ranges.find_all(range.text)), own_part(expected, on, range));
      EXPECT_EQ(ranges.count_by_id(range.text), tally(program, expected));
    }
  });
}

TYPED_TEST(MpiScan, ARangeIsReadAgainOnlyAsFarAsItsGuessWasWrong) {
  constexpr std::uint64_t range_bytes = 300'000;
  constexpr std::uint64_t warm_up = 1000;
  on_each_group([&](const group& on) {
    const auto bytes_read = [&](const char* pattern, const std::string& text,
                                std::uint64_t most_handed_on) {
      scan::scanner scanner{this->backend(), scan::compile({{1, pattern}, {2, "needle", "H"}})};
      mpi::range_scanner ranges{on.communicator, scanner, {.warm_up_bytes = warm_up}};
      const own_range range{on, text};
      watched_source source{range.text};
      match_list found;
      const std::uint64_t sent =
          bytes_exchanged(on, [&] { found = as_pairs(ranges.find_all(source)); });
      EXPECT_EQ(found, own_part(as_one_block(this->backend(), scanner, text), on, range));
      EXPECT_LE(sent, most_handed_on * (on.size - 1) * (257 + 2 * 256)) << pattern;
      return source.bytes_read.load();
    };
    const auto lines_of = [&](std::size_t padding) {
      std::string lines;
      while (lines.size() < range_bytes * on.size)
        lines += "ERROR: a needle, and then a timeout\n" + std::string(padding, '\n');
      return lines.substr(0, range_bytes * on.size);
    };
    EXPECT_LE(bytes_read("ERROR.*timeout", lines_of(500), 2), range_bytes + warm_up);
    // Where the filter leaves a rule to a sweep, the same state has another form.
    std::string text = lines_of(0);
    EXPECT_LE(bytes_read("ERROR.*timeout", text, 3), range_bytes + 20 * warm_up);

    // Comments across every boundary, each longer than the warm-up.
    for (std::uint64_t boundary = range_bytes; boundary < text.size(); boundary += range_bytes) {
      text[boundary - 5 * warm_up] = '{';
      text[boundary + 5 * warm_up] = '}';
    }
    EXPECT_LE(bytes_read("\\{[^}]*\\}", text, 3), range_bytes + 20 * warm_up);

    // A state that never dies does not have to go from rank to rank.
    text[0] = '<';
    text.back() = '>';
    EXPECT_LE(bytes_read("(?s)<.*>", text, 5), 2 * (range_bytes + warm_up));
  });
}

TYPED_TEST(MpiScan, AFileIsDividedEvenly) {
  on_each_group([&](const group& on) {
    const mpi::detail::peers ranks{on.communicator};
    const std::string path =
        ::testing::TempDir() + "vyre-range-" + std::to_string(ranks.greatest(getpid()));
    EXPECT_TRUE(throws(errc::io, "No such file", [&] { mpi::file_range{on.communicator, path}; }));
    EXPECT_TRUE(throws(errc::unsupported, "regular file",
                       [&] { mpi::file_range{on.communicator, "/dev/null"}; }));
    for (const char* extension : {".gz", ".xz", ".bz2", ".ZST"}) {
      EXPECT_TRUE(throws(errc::unsupported, "not compressed",
                         [&] { mpi::file_range{on.communicator, path + extension}; }));
    }
    scan::scanner scanner{this->backend(), scan::compile({{1, "a.*z"}, {2, "^$", "V"}})};
    mpi::range_scanner ranges{on.communicator, scanner};
    const std::vector<std::string> texts{"", "az", "a" + std::string(1000, 'z')};
    for (const std::string& text : texts) {
      if (on.rank == 0) std::ofstream{path} << text;
      ranks.meet();
      mpi::file_range range{on.communicator, path};
      EXPECT_LE(ranks.greatest(*range.size()) - *range.size(), 1U);
      const std::vector<std::uint64_t> expected{text.empty() ? 0 : text.size() - 1,
                                                text.empty() ? 1U : 0U};
      EXPECT_EQ(ranges.count_by_id(range), expected);
    }
    if (on.rank == 0) std::filesystem::remove(path);
  });
}

TYPED_TEST(MpiScan, AFailureOnOneRankReachesAllAndSparesTheObjects) {
  on_each_group([&](const group& on) {
    const bool last = on.rank + 1 == on.size;
    scan::scanner scanner{this->backend(), scan::compile({{1, "a"}})};
    mpi::range_scanner ranges{on.communicator, scanner};
    const std::string text(100, 'a');
    EXPECT_TRUE(throws(errc::io, "disk: it broke. Fix: replace it.", [&] {
      return ranges.find_all(watched_source{text, last ? 50 : unlimited});
    }));
    EXPECT_EQ(ranges.count_by_id(text),
              std::vector<std::uint64_t>{100U * static_cast<std::uint64_t>(on.size)});

    if (on.size == 1) return;
    EXPECT_TRUE(throws(errc::invalid_argument, "others count them", [&] {
      return last ? ranges.find_all(text).size() : ranges.count_by_id(text).size();
    }));
    scan::scanner other{this->backend(), scan::compile({{1, last ? "b" : "a"}})};
    mpi::range_scanner mixed{on.communicator, other};
    EXPECT_TRUE(throws(errc::invalid_argument, "differ between the ranks",
                       [&] { return mixed.find_all(text); }));
  });
}

}  // namespace
}  // namespace vyre::test
