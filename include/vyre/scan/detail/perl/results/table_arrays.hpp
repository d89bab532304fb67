// A `match_table` as kernels see it, and how one is made.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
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

/// With room for `groups`, if there are any to be had.
template <class Backend>
match_table make_table(const Backend& backend, std::uint64_t matches, bool in_column,
                       std::optional<std::uint64_t> groups) {
  match_table table;
  table.spans = allocate_list<match_span>(backend, matches, "matcher");
  if (in_column) table.records = buffer<std::uint32_t>{backend, matches};
  if (!groups) return table;
  table.group_offsets = buffer<std::uint64_t>{backend, matches + 1};
  backend.fill_bytes(table.group_offsets.view().first(1), 0);
  table.groups = buffer<group_span>{backend, *groups};
  return table;
}

}  // namespace vyre::scan::detail::perl
