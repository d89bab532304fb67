// A relation as columns of 32-bit values whose rows ascend, first column first, so that the rows
// which begin with given values are one range. Building one sorts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/column_store.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::detail {

/// Sets the bits in which a column's values differ.
struct find_differing_bits {
  span<const std::uint32_t> values;
  std::uint32_t* differing;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    std::uint32_t own = 0;
    stride_over(ctx, values.size(), [&](std::uint64_t row) { own |= values[row] ^ values[0]; });
    own = ctx.reduce_or(own);
    if (ctx.lane() == 0) relaxed::set_bits(ctx, differing, own);
  }
};

/// Few columns use all their 32 bits, and for many rows a look costs less than a sort's pass.
template <class Backend>
void narrow_key_bits(const Backend& backend, column_set rows, std::vector<unsigned>& bits) {
  if (rows.rows < (Backend::is_host ? 1U << 10U : 1U << 20U) || std::ranges::max(bits) < 32) return;
  auto differing = filled<std::uint32_t>(backend, bits.size(), 0);
  for (std::uint32_t column = 0; column < bits.size(); ++column)
    backend.launch(striding_grid(backend, rows.rows),
                   find_differing_bits{rows.column(column), differing.data() + column});
  std::ranges::transform(to_host(backend, differing), bits.begin(), key_bits_for);
}

/// Sorts rows in place by their first columns, which have `bits[i]` bits. Equal ones keep their
/// order. It may synchronise.
template <class Backend>
void sort_rows(const Backend& backend, bulk<Backend>& primitives, column_set rows,
               std::vector<unsigned> bits) {
  if (rows.rows < 2 || bits.empty()) return;
  narrow_key_bits(backend, rows, bits);
  const column_store spare{backend, rows.rows, rows.columns > 2 ? 4U : 2U};
  const column_set other = spare.view();
  if (rows.columns <= 2) {
    // The other column rides on the key. A lone column rides on itself.
    const auto pass = [&](column_set from, column_set to, std::uint32_t key) {
      primitives.sort_by_key(from.column(key), from.column(rows.columns - 1 - key), to.column(key),
                             to.column(1 - key), bits[key]);
    };
    pass(rows, other, static_cast<std::uint32_t>(bits.size() - 1));
    if (bits.size() == 2) return pass(other, rows, 0);
    for (std::uint32_t column = 0; column < rows.columns; ++column)
      backend.copy_on_device(other.column(column), rows.column(column));
    return;
  }

  span<std::uint32_t> order = other.column(2);
  span<std::uint32_t> next_order = other.column(3);
  for_each_index(backend, rows.rows, write_indices{order.data()});
  for (auto key = static_cast<std::uint32_t>(bits.size()); key-- > 0;) {
    for_each_index(backend, rows.rows, gather<>{rows[key], order.data(), other[0]});
    primitives.sort_by_key(other.column(0), order, other.column(1), next_order, bits[key]);
    std::swap(order, next_order);
  }
  for (std::uint32_t column = 0; column < rows.columns; ++column) {
    for_each_index(backend, rows.rows, gather<>{rows[column], order.data(), other[0]});
    backend.copy_on_device(other.column(0), rows.column(column));
  }
}

/// Flags each row that differs from the one before, less the last column's `ignored` bits.
struct flag_distinct_rows {
  column_set rows;
  std::uint32_t ignored;
  std::uint32_t* flags;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    bool differs = row == 0;
    for (std::uint32_t column = 0; !differs && row < rows.rows && column < rows.columns; ++column) {
      const std::uint32_t change = rows[column][row] ^ rows[column][row - 1];
      differs = (column + 1 == rows.columns ? change & ~ignored : change) != 0;
    }
    flags[row] = differs ? 1 : 0;
  }
};

/// For each of some sorted rows, of which there is one at least, and then for their end: how many
/// runs of equal ones begin before it.
template <class Backend>
buffer<std::uint32_t> number_runs(const Backend& backend, bulk<Backend>& primitives,
                                  column_set rows, std::uint32_t ignored = 0) {
  buffer<std::uint32_t> runs{backend, std::uint64_t{rows.rows} + 1};
  for_each_index(backend, runs.size(), flag_distinct_rows{rows, ignored, runs.data()});
  primitives.exclusive_scan(runs, runs.view());
  return runs;
}

struct copy_distinct_rows {
  column_set from;
  const std::uint32_t* runs;
  column_set to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    if (runs[row] == runs[row + 1]) return;
    for (std::uint32_t column = 0; column < from.columns; ++column)
      to[column][runs[row]] = from[column][row];
  }
};

/// Sorted, and each once. Synchronises once.
template <class Backend>
column_store distinct_rows(const Backend& backend, bulk<Backend>& primitives, column_store all,
                           const std::vector<unsigned>& bits) {
  const column_set rows = all.view();
  if (rows.rows < 2) return all;
  sort_rows(backend, primitives, rows, bits);
  const buffer<std::uint32_t> runs = number_runs(backend, primitives, rows);
  const std::uint32_t count = read_element(backend, runs.data() + rows.rows);
  if (count == rows.rows) return all;
  column_store distinct{backend, count, rows.columns};
  for_each_index(backend, rows.rows, copy_distinct_rows{rows, runs.data(), distinct.view()});
  return distinct;
}

/// Sorted rows, with a table that takes the first column's high bits to their rows at once.
struct sorted_relation {
  column_set rows;
  const std::uint32_t* starts = nullptr;  ///< Of each cell, and then the end.
  std::uint32_t cells = 0;
  std::uint32_t least = 0;
  std::uint32_t shift = 0;

  [[nodiscard]] VYRE_HOST_DEVICE index_range all() const { return {0, rows.rows}; }

  [[nodiscard]] VYRE_HOST_DEVICE index_range starting_with(std::uint32_t value) const {
    const std::uint32_t cell = (value - least) >> shift;
    if (value < least || cell >= cells) return {};
    const index_range near{starts[cell], starts[cell + 1]};
    return shift == 0 ? near : between(near, 0, value, value);
  }

  /// `among` agree in all columns before this one.
  [[nodiscard]] VYRE_HOST_DEVICE index_range between(index_range among, std::uint32_t column,
                                                     std::uint32_t low, std::uint32_t high) const {
    const std::uint32_t* const values = rows[column];
    return keys_between(among, low, high, [&](std::uint32_t row) { return values[row]; });
  }
};

struct write_starts {
  sorted_relation relation;
  std::uint32_t* starts;

  VYRE_HOST_DEVICE void operator()(std::uint64_t cell) const {
    const std::uint64_t value = relation.least + (cell << relation.shift);
    starts[cell] = partition_point<std::uint32_t>(
        0, relation.rows.rows, [&](std::uint32_t row) { return relation.rows[0][row] < value; });
  }
};

/// Makes the table, and keeps it in `starts`. Synchronises once, unless the caller knows a `bound`
/// that no first value reaches.
template <class Backend>
sorted_relation index_rows(const Backend& backend, column_set rows, buffer<std::uint32_t>& starts,
                           std::uint64_t bound = unlimited) {
  sorted_relation relation{.rows = rows};
  if (rows.rows == 0 || rows.columns == 0) return relation;
  auto most = static_cast<std::uint32_t>(bound - 1);
  if (bound > UINT32_MAX) {
    backend.copy_to_host_async(rows.column(0).first(1), {&relation.least, 1});
    most = read_element(backend, rows[0] + (rows.rows - 1));
  }
  const std::uint32_t least = relation.least;
  const std::uint64_t most_cells =
      min(std::uint64_t{4} * rows.rows + 1024, std::uint64_t{1} << 30U);
  while ((most - least) >> relation.shift >= most_cells) ++relation.shift;
  relation.cells = ((most - least) >> relation.shift) + 1;
  starts = {backend, std::uint64_t{relation.cells} + 1};
  relation.starts = starts.data();
  for_each_index(backend, starts.size(), write_starts{relation, starts.data()});
  return relation;
}

}  // namespace vyre::detail
