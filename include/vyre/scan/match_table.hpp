// What a `matcher` gives back.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/string_column.hpp>

namespace vyre::scan {

struct alignas(16) group_span {
  /// Both offsets of a group that took no part in its match.
  static constexpr std::uint64_t unset = ~std::uint64_t{0};

  std::uint64_t start;
  std::uint64_t end;

  [[nodiscard]] VYRE_HOST_DEVICE bool took_part() const { return start != unset; }
  friend bool operator==(const group_span&, const group_span&) = default;
};

/// Matches by record, start, end and id, in device memory. In a column, offsets count from the
/// start of the record.
struct match_table {
  buffer<match_span> spans;
  buffer<std::uint32_t> records;  ///< Of each match in a column. Empty for a block.
  /// If groups were asked for, those of match i are `groups` from `group_offsets[i]` up to
  /// `group_offsets[i + 1]`, beginning with group 1.
  buffer<std::uint64_t> group_offsets;
  buffer<group_span> groups;
};

/// The matches that `replace` replaces, without groups, and a text for each to take its place.
struct replacement_table {
  match_table matches;
  string_column texts;
};

}  // namespace vyre::scan
