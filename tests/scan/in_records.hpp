// Lays strings out as a column, and holds a record scan against each string's own matches.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "any_scanner.hpp"
#include "in_pieces.hpp"

namespace vyre::test {

/// (record, end, id), ascending.
using record_match_list = std::vector<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>>;

template <class Backend>
record_match_list triples_of(const Backend& backend, const buffer<scan::record_match>& list) {
  record_match_list triples;
  for (const auto& found : to_host(backend, list))
    triples.emplace_back(found.record, found.end, found.id);
  return triples;
}

/// `variant` settles the type of the offsets, and how many bytes lie around the records.
class device_column {
 public:
  template <class Backend>
  device_column(const Backend& backend, const pieces& records, std::uint64_t variant = 0)
      : type_{variant % 4} {
    std::string bytes(variant / 4 % 2 * (variant % 150), 'a');
    std::vector<std::uint64_t> offsets{bytes.size()};
    for (const std::string_view record : records) offsets.push_back(bytes.append(record).size());
    bytes_ = to_device(backend, bytes.append(variant % 3, 'a'));
    wide_ = to_device(backend, offsets);
    narrow_ = to_device(backend, std::vector<std::uint32_t>(offsets.begin(), offsets.end()));
  }

  [[nodiscard]] scan::column view() const {
    if (type_ == 0)
      return {bytes_, span{reinterpret_cast<const std::int32_t*>(narrow_.data()), narrow_.size()}};
    if (type_ == 1)
      return {bytes_, span{reinterpret_cast<const std::int64_t*>(wide_.data()), wide_.size()}};
    return type_ == 2 ? scan::column{bytes_, narrow_} : scan::column{bytes_, wide_};
  }

  [[nodiscard]] std::uint64_t bytes() const { return bytes_.size(); }

 private:
  std::uint64_t type_;
  buffer<char> bytes_;
  buffer<std::uint32_t> narrow_;
  buffer<std::uint64_t> wide_;
};

/// As a list and as a matrix, and each without waiting.
template <class Backend>
void expect_fired(const Backend& backend, any_record_scanner& scanner, const scan::program& program,
                  const device_column& column, const record_match_list& matches) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const auto& [record, end, id] : matches) pairs.emplace(record, id);
  std::vector<scan::fired_rule> list;
  std::vector<std::uint32_t> matrix(column.view().size() * scanner.row_words());
  for (const auto& [record, id] : pairs) {
    list.push_back({record, id});
    const auto rank = std::ranges::find(program.ids(), id) - program.ids().begin();
    matrix[record * scanner.row_words() + rank / 32] |= 1U << rank % 32;
  }
  EXPECT_EQ(to_host(backend, scanner.fired(column.view())), list);
  if (list.size() % 2 == 0) {
    EXPECT_EQ(to_host(backend, scanner.fired_matrix(column.view())), matrix);
    return;
  }
  scanner.reserve({column.bytes(), column.view().size()});
  buffer<scan::fired_rule> room{backend, list.size()};
  buffer<std::uint32_t> words{backend, matrix.size()};
  buffer<scan::column_status> status{backend, 2};
  const telemetry before = backend.telemetry();
  scanner.fired_async(column.view(), room.view(), status.data());
  scanner.fired_matrix_async(column.view(), words.view(), status.data() + 1);
  EXPECT_EQ((backend.telemetry() - before).synchronisations, 0U);
  EXPECT_EQ((backend.telemetry() - before).allocations, 0U);
  EXPECT_EQ(to_host(backend, room), list);
  EXPECT_EQ(to_host(backend, words), matrix);
  const scan::column_status whole{list.size(), list.size(), scan::column_status::none};
  EXPECT_EQ(to_host(backend, status), (std::vector{whole, whole}));
}

/// Checks the list, and by the variant also the counts and the first rules, or the fired ones.
template <class Backend>
void expect_records(const Backend& backend, any_record_scanner& scanner,
                    const scan::program& program, const pieces& records,
                    const std::vector<match_list>& by_record, std::uint64_t variant) {
  record_match_list expected;
  match_list all;
  std::vector<std::int64_t> first_rules(records.size(), scan::no_rule);
  for (std::uint32_t record = 0; record < records.size(); ++record) {
    for (const auto& [end, id] : by_record[record]) {
      expected.emplace_back(record, end, id);
      all.emplace_back(end, id);
      if (first_rules[record] == scan::no_rule || id < first_rules[record])
        first_rules[record] = id;
    }
  }
  const device_column column{backend, records, variant / 2};
  EXPECT_EQ(triples_of(backend, scanner.find_all(column.view())), expected)
      << "variant " << variant << " of " << ::testing::PrintToString(records);
  if (variant % 4 == 1) expect_fired(backend, scanner, program, column, expected);
  if (variant % 2 != 0) return;
  EXPECT_EQ(to_host(backend, scanner.count_by_id(column.view())), counts_by_id(program, all));
  EXPECT_EQ(to_host(backend, scanner.first_rules(column.view())), first_rules);
}

}  // namespace vyre::test
