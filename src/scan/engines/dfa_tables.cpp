// Lays a DFA out in memory for the table engine.
#include <algorithm>

#include "scan/engines/group.hpp"

namespace vyre::scan::detail {
namespace {

constexpr std::uint32_t entry_bytes(table_layout layout) {
  return layout == table_layout::direct ? 1 : layout == table_layout::classed ? 2 : 4;
}

/// In shared memory a row is an odd number of banks long, so that lanes in different states rarely
/// collide on a common letter.
constexpr std::uint32_t table_row_bytes(table_layout layout, std::uint32_t columns) {
  const std::uint32_t entries = layout == table_layout::direct ? symbol_count : columns;
  const std::uint32_t banks = ceil_div(entries * entry_bytes(layout), 4U);
  return 4 * (layout == table_layout::global ? banks : banks | 1U);
}

/// `number` has each state's row.
std::vector<vector16> write_rows(const dfa& table, table_layout layout,
                                 std::span<const std::uint32_t> number) {
  const std::size_t row_bytes = table_row_bytes(layout, table.columns);
  std::vector<vector16> image(
      ceil_div(table_rows_at + (row_bytes * table.states()), sizeof(vector16)));
  auto* bytes = reinterpret_cast<std::uint8_t*>(image.data());
  std::copy_n(table.class_of.begin(), table_rows_at, bytes);
  const bool is_direct = layout == table_layout::direct;
  for (std::uint32_t state = 0; state < table.states(); ++state) {
    std::uint8_t* entry = bytes + table_rows_at + (row_bytes * number[state]);
    for (std::uint32_t index = 0; index < (is_direct ? symbol_count : table.columns); ++index) {
      const std::uint32_t target =
          number[table.target(state, is_direct ? table.class_of[index] : index)];
      for (std::uint32_t byte = 0; byte < entry_bytes(layout); ++byte)
        *entry++ = static_cast<std::uint8_t>(target >> (8 * byte));
    }
  }
  return image;
}

}  // namespace

std::uint64_t shared_states(table_layout layout, std::uint32_t columns,
                            std::uint64_t shared_bytes) {
  const std::uint64_t reserved = table_rows_at + sizeof(vector16);
  return min(std::uint64_t{1} << (8 * entry_bytes(layout)),
             (max(shared_bytes, reserved) - reserved) / table_row_bytes(layout, columns));
}

table_view upload_dfa(const table_plan& plan, table_store& memory, uploader device) {
  const dfa& table = plan.automaton;
  const auto first_accepting = static_cast<std::uint32_t>(std::ranges::count(table.outputs, 0U));
  std::vector<std::uint32_t> number(table.states());
  std::vector<report_link> reports(table.states() - first_accepting);
  for (std::uint32_t state = 0, plain = 0, accepting = 0; state < table.states(); ++state) {
    const std::span<const std::uint32_t> codes = table.output_lists[table.outputs[state]];
    number[state] = codes.empty() ? plain++ : first_accepting + accepting;
    if (codes.empty()) continue;
    std::uint32_t last = accepting++;
    reports[last] = {{codes.front()}, 0};
    for (const std::uint32_t code : codes.subspan(1)) {
      last = reports[last].next = static_cast<std::uint32_t>(reports.size());
      reports.push_back({{code}, 0});
    }
  }
  const std::vector<vector16> image = write_rows(table, plan.layout, number);
  return {memory.keep(device, image),
          static_cast<std::uint32_t>(image.size() * sizeof(vector16)),
          table_row_bytes(plan.layout, table.columns),
          plan.layout == table_layout::direct ? text_begin : table.class_of[text_begin],
          first_accepting,
          memory.keep(device, reports)};
}

}  // namespace vyre::scan::detail
