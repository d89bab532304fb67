// What a scan gives back.
#pragma once

#include <cstdint>

namespace vyre::scan {

/// A rule matched some bytes that stop just before offset `end`. Lists are sorted by end, then id,
/// and hold each pair once.
struct alignas(16) match {
  std::uint64_t end;
  std::uint32_t id;
  friend bool operator==(const match&, const match&) = default;
};

/// The same in a column, where `end` counts from the start of the record. Lists are sorted by
/// record, end and id.
struct alignas(16) record_match {
  std::uint64_t end;
  std::uint32_t id;
  std::uint32_t record;
  friend bool operator==(const record_match&, const record_match&) = default;
};

/// Rule `id` matches somewhere in a record. Lists are sorted by record, then id.
struct alignas(8) fired_rule {
  std::uint32_t record;
  std::uint32_t id;
  friend bool operator==(const fired_rule&, const fired_rule&) = default;
};

/// Rule `id` matched the bytes from offset `start` up to, but not including, offset `end`.
struct match_span {
  std::uint64_t start;
  std::uint64_t end;
  std::uint32_t id;
  friend bool operator==(const match_span&, const match_span&) = default;
};

/// What `find_all_async` leaves in device memory.
struct scan_status {
  std::uint64_t needed;   ///< The matches in the text.
  std::uint64_t written;  ///< All of them if they fit the caller's buffer, and otherwise none.
  friend bool operator==(const scan_status&, const scan_status&) = default;
};

/// What the `_async` calls of a record scanner leave in device memory.
struct column_status {
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  std::uint64_t needed;      ///< The pairs of a record and a rule that fires on it.
  std::uint64_t written;     ///< All of them if they fit the caller's buffer, and otherwise none.
  std::uint64_t bad_offset;  ///< The index of the first, or `none`. With one, no rule fires.
  friend bool operator==(const column_status&, const column_status&) = default;
};

}  // namespace vyre::scan
