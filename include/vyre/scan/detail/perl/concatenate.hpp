// Joins rows of text, each made of a few pieces, with the work divided by the bytes of the result.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/perl/running_sums.hpp>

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

template <class Rows>
struct copy_rows {
  Rows rows;
  span<const std::uint64_t> offsets;
  span<char> out;
  std::uint64_t share;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint64_t end = min((index + 1) * share, std::uint64_t{out.size()});
    for (std::uint64_t place = index * share, row = 0; place < end; ++row) {
      // A run of empty rows may be of any length.
      if (offsets[row + 1] <= place) {
        row = vyre::detail::partition_point<std::uint64_t>(
            row, offsets.size() - 1,
            [&](std::uint64_t each) { return offsets[each + 1] <= place; });
      }
      std::uint64_t first = offsets[row];
      rows.for_each_piece(row, [&](const std::uint8_t* bytes, std::uint64_t size) {
        for (const std::uint64_t stop = min(first + size, end); place < stop; ++place)
          out[place] = static_cast<char>(bytes[place - first]);
        first += size;
      });
    }
  }
};

/// Fills in `offsets`, which has one more than there are rows. Synchronises.
template <class Policy, class Backend, class Rows>
buffer<char> concatenate(const Backend& backend, const Rows& rows, span<std::uint64_t> offsets) {
  add_up<Policy>(backend, size_of_row<Rows>{rows}, offsets);
  buffer<char> out{backend, vyre::detail::read_element(backend, &offsets[offsets.size() - 1])};
  const std::uint64_t share = Backend::lanes == 1 ? 1024 : 32;
  for_each_index<Policy>(backend, ceil_div(std::uint64_t{out.size()}, share),
                         copy_rows<Rows>{rows, offsets, out.view(), share});
  return out;
}

}  // namespace vyre::scan::detail::perl
