// Host memory and sources, in pieces, against a naive search of the whole text.
#include <gtest/gtest.h>
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/io/host_scanner.hpp>

#include "io/test_sources.hpp"
#include "support/errors.hpp"

namespace vyre::io {
namespace {

using match_vector = std::vector<scan::match>;

scan::program three_rules() {
  return scan::compile({{0, "ab"}, {1, "^a.*c", "s"}, {2, R"(\z)", "V"}});
}

match_vector naive_matches(const std::string& text) {
  match_vector found;
  for (std::uint64_t end = 2; end <= text.size(); ++end) {
    if (text[end - 2] == 'a' && text[end - 1] == 'b') found.push_back({end, 0});
    if (text[0] == 'a' && text[end - 1] == 'c') found.push_back({end, 1});
  }
  found.push_back({text.size(), 2});
  return found;
}

template <class Input>
void expect_scan(host_scanner<cpu_backend>& host, Input& input, const std::string& text) {
  std::string seen;
  match_vector found;
  const scan_totals totals = host.find_all(input, [&](const piece& next) {
    EXPECT_EQ(next.offset, seen.size());
    EXPECT_TRUE(std::ranges::equal(next.text, next.device_text));
    seen += next.text;
    found.insert(found.end(), next.matches.begin(), next.matches.end());
  });
  EXPECT_TRUE(seen == text && found == naive_matches(text)) << text.size();
  EXPECT_EQ(totals, (scan_totals{text.size(), found.size()}));

  std::vector<std::uint64_t> by_id(3);
  EXPECT_EQ(host.count(input, by_id), totals);
  for (const scan::match& each : found) --by_id[each.id];
  EXPECT_EQ(by_id, std::vector<std::uint64_t>(3));
}

TEST(HostScanner, MemoryAndSourcesGiveTheMatchesOfOneBlock) {
  scan::scanner scanner{cpu_backend{}, three_rules()};
  for (const std::uint64_t piece_bytes : {0, 1, 7, 5000}) {
    host_scanner host{scanner, {.piece_bytes = piece_bytes, .threads = 3}};
    for (const std::size_t size : {0UL, 1UL, 3 * piece_bytes, (5 * piece_bytes) + 100}) {
      std::string text = test::random_text(size, "abc\n");
      if (size != 0) text[0] = 'a';
      test::awkward_source file{text, size};
      test::awkward_source pipe{text, std::nullopt};
      expect_scan(host, text, text);
      expect_scan(host, file, text);
      expect_scan(host, pipe, text);
    }
  }
}

TEST(HostScanner, MemoryIsScannedWhereItIs) {
  const cpu_backend cpu;
  scan::scanner scanner{cpu, three_rules()};
  const std::string text(100'000, 'x');
  const telemetry before = cpu.telemetry();
  host_scanner{scanner, {.piece_bytes = 30'000}}.find_all(text, [&](const piece& next) {
    EXPECT_TRUE(next.last || next.text.data() == text.data() + next.offset);
  });
  EXPECT_EQ((cpu.telemetry() - before).bytes_to_device, 0U);
}

TEST(HostScanner, DenseMatchesShrinkThePieces) {
  const std::string text = 'a' + std::string(600'000, 'c');
  scan::scanner scanner{cpu_backend{{.budget = 2 << 20}}, three_rules()};
  host_scanner host{scanner, {.piece_bytes = 200'000}};
  test::awkward_source file{text, text.size()};
  expect_scan(host, file, text);
  expect_scan(host, text, text);
}

TEST(HostScanner, StartsAfreshAfterAFailure) {
  scan::scanner scanner{cpu_backend{}, three_rules()};
  host_scanner host{scanner};
  test::awkward_source broken{"aaa", std::nullopt, true};
  EXPECT_TRUE(test::throws(errc::io, "it broke", [&] { return host.count(broken); }));
  const std::string text = "bcab";
  expect_scan(host, text, text);
}

}  // namespace
}  // namespace vyre::io
