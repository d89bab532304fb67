// Which columns of a table hold an edge's two ends and its kind: as a caller lists them, or as a
// header names them. Triples are the same thing in another order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

#include "io/tables/table_file.hpp"

namespace vyre::io::detail {

inline constexpr std::size_t absent = std::string_view::npos;

struct edge_columns {
  std::size_t from = absent;
  std::size_t to = absent;
  std::size_t kind = absent;
  std::size_t count = 0;    ///< Of all the columns, those passed over too.
  std::size_t unknown = 0;  ///< Of those with a name that is not usual.

  [[nodiscard]] bool has_ends() const { return from != absent && to != absent; }
  [[nodiscard]] std::size_t last_end() const { return std::max(from, to); }
  [[nodiscard]] bool uses(std::size_t column) const {
    return column == from || column == to || column == kind;
  }
  /// Whether the names are unlikely to be those of nodes.
  [[nodiscard]] bool is_clear_header() const {
    return has_ends() && (unknown == 0 || kind != absent);
  }

  /// Makes room for a first column that is passed over.
  void shift() {
    ++from;
    ++to;
    ++count;
    if (kind != absent) ++kind;
  }
};

edge_columns columns_named(std::span<const std::string_view> header, const row_form& form);

/// Those of the options, or else the form's usual ones. Throws errc::invalid_argument.
edge_columns columns_listed(const table_file& file);

}  // namespace vyre::io::detail
