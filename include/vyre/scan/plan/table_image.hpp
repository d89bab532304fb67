// Lays a DFA out in memory for the table engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/regex/automaton.hpp>
#include <vyre/scan/engines/table_dfa.hpp>
#include <vyre/scan/plan/dfa.hpp>

namespace vyre::scan::detail {

constexpr std::uint32_t entry_bytes(table_layout layout) {
  return layout == table_layout::direct ? 1 : layout == table_layout::classed ? 2 : 4;
}

/// In shared memory a row is an odd number of banks long, so that lanes in different states rarely
/// collide on a common letter.
constexpr std::uint32_t table_row_bytes(table_layout layout, std::uint32_t columns) {
  const std::uint32_t entries =
      layout == table_layout::direct ? regex::detail::symbol_count : columns;
  const std::uint32_t banks = ceil_div(entries * entry_bytes(layout), 4U);
  return 4 * (layout == table_layout::global ? banks : banks | 1U);
}

/// The most states that fit `shared_bytes` in one of the two shared layouts.
constexpr std::uint64_t shared_states(table_layout layout, std::uint32_t columns,
                                      std::uint64_t shared_bytes) {
  const std::uint64_t reserved = table_rows_at + sizeof(vector16);
  return min(std::uint64_t{1} << (8 * entry_bytes(layout)),
             (max(shared_bytes, reserved) - reserved) / table_row_bytes(layout, columns));
}

inline table_layout fastest_layout(const dfa& table, unsigned lanes, std::uint64_t shared_bytes) {
  const auto fits = [&](table_layout layout) {
    return table.states() <= shared_states(layout, table.columns, shared_bytes);
  };
  // A lone lane looks up a byte's class while it waits for the state, so it gains nothing by this.
  if (lanes > 1 && fits(table_layout::direct)) return table_layout::direct;
  return fits(table_layout::classed) ? table_layout::classed : table_layout::global;
}

struct table_image {
  lean_vector<vector16> image;
  std::uint32_t row_bytes;
  std::uint32_t first_mark_column;
  std::uint32_t first_accepting = 0;
  lean_vector<report_link> reports;

  table_image(const dfa& table, table_layout layout)
      : row_bytes{table_row_bytes(layout, table.columns)},
        first_mark_column{layout == table_layout::direct ? 256 : table.first_mark_column()} {
    lean_vector<std::uint32_t> number(table.states());
    for (std::uint32_t state = 0; state < table.states(); ++state) {
      if (table.outputs[state] == 0) number[state] = first_accepting++;
    }
    reports.resize(table.states() - first_accepting);
    for (std::uint32_t state = 0, head = 0; state < table.states(); ++state) {
      if (table.outputs[state] == 0) continue;
      number[state] = first_accepting + head;
      link_reports(head++, table.report_codes[table.outputs[state]]);
    }
    write_rows(table, layout, number);
  }

 private:
  void link_reports(std::uint32_t head, std::span<const std::uint32_t> codes) {
    std::uint32_t last = head;
    reports[last] = {{codes.front()}, 0};
    for (const std::uint32_t code : codes.subspan(1)) {
      last = reports[last].next = static_cast<std::uint32_t>(reports.size());
      reports.push_back({{code}, 0});
    }
  }

  void write_rows(const dfa& table, table_layout layout, const lean_vector<std::uint32_t>& number) {
    image.resize(
        ceil_div(table_rows_at + std::size_t{row_bytes} * table.states(), sizeof(vector16)));
    auto* bytes = reinterpret_cast<std::uint8_t*>(image.data());
    std::memcpy(bytes, table.column_of.data(), table.column_of.size());
    const std::uint32_t width = entry_bytes(layout);
    for (std::uint32_t state = 0; state < table.states(); ++state) {
      std::uint8_t* entry = bytes + table_rows_at + std::size_t{row_bytes} * number[state];
      for (std::uint32_t index = 0; index < first_mark_column + 3; ++index) {
        std::uint32_t column = index;
        if (layout == table_layout::direct) {
          column = index < 256 ? table.column_of[index] : table.first_mark_column() + index - 256;
        }
        const std::uint32_t target = number[table.target(state, column)];
        for (std::uint32_t byte = 0; byte < width; ++byte)
          *entry++ = static_cast<std::uint8_t>(target >> (8 * byte));
      }
    }
  }
};

}  // namespace vyre::scan::detail
