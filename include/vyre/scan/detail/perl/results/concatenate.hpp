// Joins rows of text, each made of a few pieces, with the work divided by the bytes of the result.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>

namespace vyre::scan::detail::perl {

// `Rows` has `for_each_piece(row, visit)`, which calls `visit(bytes, size)`.

template <class Rows>
struct size_of_row {
  Rows rows;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t row) const {
    std::uint64_t sum = 0;
    rows.for_each_piece(row,
                        [&](const std::uint8_t* /*bytes*/, std::uint64_t size) { sum += size; });
    return sum;
  }
};

/// Neighbouring threads form a team, which writes a share of the result row by row.
template <class Rows>
struct copy_rows {
  Rows rows;
  span<const std::uint64_t> offsets;
  span<char> out;
  std::uint64_t share;
  std::uint32_t team_threads;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t thread) const {
    const std::uint32_t stride = Context::lanes == 1 ? 1 : team_threads;
    const std::uint64_t index = thread / stride;
    const std::uint64_t end = min((index + 1) * share, std::uint64_t{out.size()});
    for (std::uint64_t place = index * share, row = 0; place < end; place = offsets[++row]) {
      // A run of empty rows may be of any length.
      if (offsets[row + 1] <= place) {
        row = vyre::detail::partition_point<std::uint64_t>(
            row, offsets.size() - 1,
            [&](std::uint64_t each) { return offsets[each + 1] <= place; });
      }
      std::uint64_t first = offsets[row];
      rows.for_each_piece(row, [&](const std::uint8_t* bytes, std::uint64_t size) {
        const std::uint64_t stop = min(first + size, end);
        for (std::uint64_t at = max(first, place) + thread % stride; at < stop; at += stride)
          out[at] = static_cast<char>(bytes[at - first]);
        first += size;
      });
    }
  }
};

struct joined_rows {
  buffer<char> bytes;
  buffer<std::uint64_t> offsets;  ///< One for each row and one for the end, and some spare.
};

/// `count` is not 0. Synchronises.
template <class Policy, class Backend, class Rows>
joined_rows concatenate(const Backend& backend, const Rows& rows, std::uint64_t count) {
  running_counts sizes = sum_up<Policy>(backend, count, size_of_row<Rows>{rows});
  joined_rows joined{{backend, sizes.total}, std::move(sizes.before)};
  constexpr std::uint64_t bytes_in_a_row = 16;  // For each thread.
  const auto team = static_cast<std::uint32_t>(std::bit_floor(
      std::clamp<std::uint64_t>(sizes.total / count / bytes_in_a_row, 1, Backend::lanes)));
  const std::uint64_t share = Backend::lanes == 1 ? 1024 : 64 * team;
  for_each_index<Policy>(backend, ceil_div(sizes.total, share) * team,
                         copy_rows<Rows>{rows, joined.offsets.view().first(count + 1),
                                         joined.bytes.view(), share, team});
  return joined;
}

}  // namespace vyre::scan::detail::perl
