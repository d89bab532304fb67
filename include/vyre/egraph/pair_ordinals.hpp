// The pairs of a bucket, numbered row by row through its upper triangle: (0,1), (0,2), ..., (1,2)
// and on. A thread works its pair out from the number, so no list of candidates is ever stored.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/detail/checked.hpp>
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

[[nodiscard]] VYRE_HOST_DEVICE constexpr std::uint64_t pair_count(std::uint32_t rows) {
  return std::uint64_t{rows} * (std::uint64_t{rows} - 1) / 2;
}

/// `ordinal` is below `pair_count(rows)`. It is exact, since it searches rather than take a root.
[[nodiscard]] VYRE_HOST_DEVICE row_pair decode_pair(std::uint32_t rows, std::uint64_t ordinal) {
  const std::uint64_t left = pair_count(rows) - ordinal;
  // The fewest last rows that have that many pairs among them.
  const auto tail =
      static_cast<std::uint32_t>(vyre::detail::partition_point(2, rows, [&](std::uint64_t size) {
        return pair_count(static_cast<std::uint32_t>(size)) < left;
      }));
  const row_id one = rows - tail;
  return {one, one + 1 + static_cast<row_id>(pair_count(tail) - left)};
}

namespace detail {

[[noreturn]] inline void refuse_ordinal(const char* place, std::uint64_t ordinal,
                                        std::uint64_t pairs) {
  throw error{errc::invalid_argument, place, "there is no pair " + std::to_string(ordinal),
              "use ordinals below " + std::to_string(pairs)};
}

}  // namespace detail

/// `decode_pair` for the host, with its arguments checked.
[[nodiscard]] inline row_pair pair_at(std::uint64_t rows, std::uint64_t ordinal) {
  if (rows > UINT32_MAX) {
    throw error{errc::overflow, "pair_at", std::to_string(rows) + " rows do not fit in 32 bits",
                "split the bucket"};
  }
  const auto size = static_cast<std::uint32_t>(rows);
  if (ordinal >= pair_count(size)) detail::refuse_ordinal("pair_at", ordinal, pair_count(size));
  return decode_pair(size, ordinal);
}

}  // namespace vyre::egraph
