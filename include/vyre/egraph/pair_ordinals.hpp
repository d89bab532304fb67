// The pairs of a bucket, numbered row by row through its upper triangle: (0,1), (0,2), ..., (1,2)
// and on. A thread works its pair out from the number, so no list of candidates is ever stored.
#pragma once

#include <cstdint>

#include <vyre/core/error.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/partition_point.hpp>

namespace vyre::egraph {

/// `one` is below `other`.
struct row_pair {
  row_id one;
  row_id other;

  friend bool operator==(const row_pair&, const row_pair&) = default;
};

/// The pairs that so many rows make.
[[nodiscard]] VYRE_HOST_DEVICE constexpr std::uint64_t pair_count(std::uint32_t rows) {
  return std::uint64_t{rows} * (std::uint64_t{rows} - 1) / 2;
}

/// `ordinal` is below `pair_count(rows)`. It is exact, since it searches rather than take a root.
[[nodiscard]] VYRE_HOST_DEVICE row_pair decode_pair(std::uint32_t rows, std::uint64_t ordinal) {
  const std::uint64_t left = pair_count(rows) - ordinal;
  // The fewest last rows that have that many pairs among them.
  const auto tail =
      static_cast<std::uint32_t>(detail::partition_point(2, rows, [&](std::uint64_t size) {
        return pair_count(static_cast<std::uint32_t>(size)) < left;
      }));
  const row_id one = rows - tail;
  return {one, one + 1 + static_cast<row_id>(pair_count(tail) - left)};
}

namespace detail {

[[noreturn]] void refuse_ordinal(const char* place, std::uint64_t ordinal, std::uint64_t pairs);

}  // namespace detail

/// `decode_pair` for the host, with its arguments checked.
[[nodiscard]] row_pair pair_at(std::uint64_t rows, std::uint64_t ordinal);

}  // namespace vyre::egraph
