// The owner of a `key_table`.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/bulk.hpp>
#include <vyre/datalog/detail/run/host_work.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/column_store.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/key_table.hpp>

namespace vyre::datalog::detail {

/// For `for_each_index`: moves each slot whose payload does not begin with 0 to a larger table.
struct move_slots {
  key_table from;
  key_table to;
  std::uint32_t kept_cells;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const auto slot = static_cast<std::uint32_t>(index);
    const std::uint32_t* const payload = from.payload(slot);
    if (*payload == 0) return;
    std::uint32_t* const moved = to.payload(to.insert(ctx, from.key_at(slot)));
    for (std::uint32_t cell = 0; cell < kept_cells; ++cell) moved[cell] = payload[cell];
  }
};

/// For `for_each_index`: copies `count` cells of each slot in `order`, side by side.
struct gather_cells {
  const std::uint32_t* first_cell;
  std::uint32_t width;
  std::uint32_t count;
  const std::uint32_t* order;
  std::uint32_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    for (std::uint32_t cell = 0; cell < count; ++cell)
      to[index * count + cell] = first_cell[std::uint64_t{order[index]} * width + cell];
  }
};

struct table_store {
  buffer<std::uint32_t> cells;
  key_table view;

  /// Keeps the first cells of each payload.
  template <class Backend>
  void reshape(const Backend& backend, const table_shape& shape, std::uint32_t kept_cells) {
    auto larger = filled<std::uint32_t>(backend, std::uint64_t{shape.slots} * shape.width, 0);
    const key_table to{larger.data(), shape.slots, shape.units, shape.width};
    for_each_index(backend, view.slots, move_slots{view, to, kept_cells});
    cells = std::move(larger);
    view = to;
  }

  /// Puts the slots in the order of their keys, as a direct table has them. No key can be looked up
  /// afterwards.
  template <class Backend>
  void sort_slots(const Backend& backend) {
    bulk primitives{backend};
    const column_store spare{backend, view.slots, 4};
    const column_set other = spare.view();
    span<std::uint32_t> order = other.column(2);
    span<std::uint32_t> next_order = other.column(3);
    for_each_index(backend, view.slots, write_indices{order.data()});
    for (std::uint32_t unit = 0; unit < view.units; ++unit) {
      for_each_index(backend, view.slots,
                     gather_cells{view.cells + unit, view.width, 1, order.data(), other[0]});
      primitives.sort_by_key(other.column(0), order, other.column(1), next_order);
      std::swap(order, next_order);
    }
    buffer<std::uint32_t> sorted{backend, cells.size()};
    for_each_index(backend, view.slots,
                   gather_cells{view.cells, view.width, view.width, order.data(), sorted.data()});
    cells = std::move(sorted);
    view.cells = cells.data();
  }
};

}  // namespace vyre::datalog::detail
