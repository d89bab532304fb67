// A column as the kernels see it: records that lie end to end in one text, and the way from a place
// to its record.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// The caller's offsets. Their type is a run-time matter, so that one set of kernels serves all.
struct offset_array {
  const void* data;
  std::uint32_t width;  ///< 4 or 8.
  bool is_signed;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t operator[](std::uint64_t index) const {
    if (width == 4) return static_cast<const std::uint32_t*>(data)[index];
    return static_cast<const std::uint64_t*>(data)[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_negative(std::uint64_t value) const {
    return is_signed && value >> (8 * width - 1) != 0;
  }
};

struct column_view {
  /// The places between two entries of `index`.
  static constexpr std::uint64_t index_stride = 4096;

  std::uintptr_t origin;  ///< That of the text.
  offset_array offsets;
  std::uint64_t offset_zero;  ///< The place of offset 0, which may have wrapped around.
  std::uint32_t records;
  const std::uint32_t* index;       ///< The record at every `index_stride` places.
  const std::uint32_t* boundaries;  ///< A bit for each place: whether an offset points there.

  [[nodiscard]] VYRE_HOST_DEVICE bool exists() const { return records != 0; }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t begin_of(std::uint64_t record) const {
    return offset_zero + offsets[record];
  }

  /// The last record from `low` to `high` that begins at `place` or before it, or else `low`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t search(std::uint64_t place, std::uint32_t low,
                                                      std::uint32_t high) const {
    return vyre::detail::partition_point<std::uint32_t>(
        low, high, [&](std::uint32_t record) { return begin_of(record + 1) <= place; });
  }

  /// The record that holds the byte at `place`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t record_of(std::uint64_t place) const {
    const std::uint32_t* near = index + place / index_stride;
    return search(place, near[0], near[1]);
  }

  /// A record as a text of its own. Its `from` leaves out the end at offset 0.
  [[nodiscard]] VYRE_HOST_DEVICE text_view text_of(std::uint32_t record) const {
    const std::uint64_t begin = begin_of(record);
    const std::uint64_t end = begin_of(record + 1);
    return {origin, begin, end, begin + 1, end + 1};
  }

  [[nodiscard]] VYRE_HOST_DEVICE text_view record_at(std::uint64_t place) const {
    return text_of(record_of(place));
  }
};

}  // namespace vyre::scan::detail
