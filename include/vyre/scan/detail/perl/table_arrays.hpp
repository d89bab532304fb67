// A `match_table` as kernels see it.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/match_table.hpp>

namespace vyre::scan::detail::perl {

/// An array that the table lacks is null.
struct table_arrays {
  match_span* spans;
  std::uint32_t* records;
  std::uint64_t* group_offsets;
  group_span* groups;

  static table_arrays of(match_table& table) {
    const auto data_of = [](auto& array) { return array.empty() ? nullptr : array.data(); };
    return {data_of(table.spans), data_of(table.records), data_of(table.group_offsets),
            data_of(table.groups)};
  }

  /// Group 0 is the whole match.
  [[nodiscard]] VYRE_HOST_DEVICE group_span group_of(std::uint64_t match,
                                                     std::uint32_t number) const {
    if (number == 0) return {spans[match].start, spans[match].end};
    return groups[group_offsets[match] + number - 1];
  }
};

}  // namespace vyre::scan::detail::perl
