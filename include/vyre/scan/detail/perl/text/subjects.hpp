// A block, or a column's records, as one row of the *starts* at which a match may begin. A subject
// has one more than it has bytes, so each start belongs to exactly one.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/text/column_view.hpp>

namespace vyre::scan::detail::perl {

struct start_range {
  std::uint64_t from;
  std::uint64_t end;
};

struct record_view {
  std::uint32_t number;
  std::uint64_t first_start;
  const std::uint8_t* bytes;
  std::uint64_t size;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t end_start() const { return first_start + size + 1; }
};

struct subjects {
  text_view text;
  column_view column;
  std::uint64_t count;  ///< 1 for a block.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t starts() const {
    return text.end - text.begin + count;
  }

  [[nodiscard]] VYRE_HOST_DEVICE record_view operator[](std::uint32_t record) const {
    const text_view own = column.exists() ? column.text_of(record) : text;
    return {record, own.begin - text.begin + record, text.at<std::uint8_t>(own.begin),
            own.end - own.begin};
  }

  [[nodiscard]] VYRE_HOST_DEVICE record_view holder_of(std::uint64_t start) const {
    return holder_among(start, 0, count - 1);
  }

  /// Moves `record` forwards, if at all, to the holder of `start`.
  VYRE_HOST_DEVICE void move_to(record_view& record, std::uint64_t start) const {
    if (start < record.end_start()) return;
    const std::uint32_t next = record.number + 1;
    record = holder_among(start, next, min(next + (start - record.end_start()), count - 1));
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE record_view holder_among(std::uint64_t start, std::uint32_t first,
                                                          std::uint64_t last) const {
    return (*this)[vyre::detail::partition_point<std::uint32_t>(
        first, static_cast<std::uint32_t>(last), [&](std::uint32_t record) {
          return column.begin_of(record + 1) - text.begin + record < start;
        })];
  }
};

struct find_holder {
  subjects input;
  std::uint64_t start;
  record_view* holder;

  VYRE_HOST_DEVICE void operator()(std::uint64_t /*index*/) const {
    *holder = input.holder_of(start);
  }
};

}  // namespace vyre::scan::detail::perl
