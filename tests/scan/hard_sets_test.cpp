// Each row of scan/expected-hard.tsv: as a block, as a stream cut at random places, and as records.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>
#include <vyre/scan.hpp>

#include "regex/conformance.hpp"
#include "scan/in_pieces.hpp"
#include "support/backends.hpp"
#include "support/has_hash.hpp"

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(ScanHardSets);

constexpr std::size_t record_bytes = 1500;

struct expected_row {
  std::string rules;
  std::string haystack;
  std::size_t rule_count = 0;
  std::size_t haystack_bytes = 0;
  std::size_t matches = 0;
  std::string sha256;
  std::size_t fired = 0;
  std::string fired_sha256;
};

/// Whether the lines `FIRST<TAB>ID` of the items have that SHA-256.
template <class Item, class Number>
bool has_hash(const std::vector<Item>& items, Number Item::* first, const std::string& sha256) {
  return test::has_hash(items.size(), sha256, [&](std::size_t index, std::string& line) {
    append_number(line, items[index].*first);
    append_number(line += '\t', items[index].id);
  });
}

template <class Backend>
void expect_stream(const Backend& backend, scan::scanner<Backend>& scanner, std::string_view text,
                   const std::vector<scan::match>& whole) {
  scan::stream stream{scanner};
  std::size_t seen = 0;
  const auto compare = [&](const buffer<scan::match>& found) {
    const std::vector<scan::match> part = to_host(backend, found);
    EXPECT_TRUE(seen + part.size() <= whole.size() &&
                std::equal(part.begin(), part.end(), whole.data() + seen))
        << "after " << stream.bytes_fed() << " bytes";
    seen += part.size();
  };
  upload_each(backend, cut_at_random(text, 40, whole.size()),
              [&](auto piece) { compare(stream.feed(piece)); });
  compare(stream.finish());
  EXPECT_EQ(seen, whole.size());
}

template <class Backend>
void expect_records(const Backend& backend, scan::scanner<Backend>& scanner,
                    const buffer<char>& text, const expected_row& row) {
  std::vector<std::uint32_t> cuts;
  for (std::uint32_t offset = 0; offset <= text.size(); offset += record_bytes)
    cuts.push_back(offset);
  const buffer<std::uint32_t> offsets = to_device(backend, cuts);
  scan::record_scanner records{scanner};
  const std::vector<scan::fired_rule> fired = to_host(backend, records.fired({text, offsets}));
  EXPECT_EQ(fired.size(), row.fired);
  EXPECT_TRUE(has_hash(fired, &scan::fired_rule::record, row.fired_sha256));

  std::vector<bool> is_listed(cuts.size() * row.rule_count);
  for (const auto& found : to_host(backend, records.find_all({text, offsets})))
    is_listed.at(found.record * row.rule_count + found.id) = true;
  EXPECT_EQ(static_cast<std::size_t>(std::count(is_listed.begin(), is_listed.end(), true)),
            row.fired);
  EXPECT_TRUE(std::ranges::all_of(fired, [&](const scan::fired_rule& pair) -> bool {
    return is_listed.at(pair.record * row.rule_count + pair.id);
  }));
}

TYPED_TEST(ScanHardSets, GiveTheExpectedListsAndFiredPairs) {
  const auto& backend = this->backend();
  const auto folder = scan_data_directory();
  if (!folder) GTEST_SKIP() << "VYRE_DATA_DIR does not hold the scan data";
  std::ifstream table{*folder / "expected-hard.tsv"};
  std::string header;
  std::getline(table, header);
  std::size_t rows = 0;
  for (expected_row row;
       table >> row.rules >> row.haystack >> row.rule_count >> row.haystack_bytes >> row.matches >>
       row.sha256 >> row.fired >> row.fired_sha256;
       ++rows) {
    SCOPED_TRACE(row.rules + " on " + row.haystack);
    io::rule_list list;
    list.add_file(io::read_file(*folder / row.rules), row.rules);
    scan::scanner scanner{backend, scan::compile(list.rules())};
    const std::string text = io::read_file(*folder / row.haystack);
    const buffer<char> input = to_device(backend, text);
    {
      const std::vector<scan::match> whole = to_host(backend, scanner.find_all(input));
      EXPECT_EQ(whole.size(), row.matches);
      EXPECT_TRUE(has_hash(whole, &scan::match::end, row.sha256));
      expect_stream(backend, scanner, text, whole);
    }
    EXPECT_EQ(scanner.count(input), row.matches);
    expect_records(backend, scanner, input, row);
  }
  EXPECT_GT(rows, 0U);
}

}  // namespace
}  // namespace vyre::test
