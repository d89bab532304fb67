// One group of one rule as a column of strings, with a row for each record.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>

namespace vyre::scan::detail::perl {

inline constexpr std::uint64_t no_match = ~std::uint64_t{0};

/// For a rule that has at most one match in each record.
struct note_match_of_record {
  const std::uint32_t* records;
  std::uint64_t first_match;
  std::uint64_t* by_record;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    by_record[records[first_match + index]] = first_match + index;
  }
};

struct group_rows {
  subjects input;
  table_arrays found;
  const std::uint64_t* match_by_record;
  std::uint32_t number;

  [[nodiscard]] VYRE_HOST_DEVICE group_span span_in(std::uint64_t record) const {
    const std::uint64_t own = match_by_record[record];
    if (own == no_match) return {group_span::unset, group_span::unset};
    return found.group_of(own, number);
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_piece(std::uint64_t record, Visit visit) const {
    const group_span own = span_in(record);
    if (own.took_part())
      visit(input[static_cast<std::uint32_t>(record)].bytes + own.start, own.end - own.start);
  }
};

struct write_validity {
  group_rows rows;
  std::uint8_t* bits;

  VYRE_HOST_DEVICE void operator()(std::uint64_t byte) const {
    std::uint32_t valid = 0;
    for (std::uint64_t record = 8 * byte; record < min(8 * byte + 8, rows.input.count); ++record)
      valid |= (rows.span_in(record).took_part() ? 1U : 0U) << record % 8;
    bits[byte] = static_cast<std::uint8_t>(valid);
  }
};

}  // namespace vyre::scan::detail::perl
