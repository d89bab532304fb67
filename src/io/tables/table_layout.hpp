// Finds the columns to which every row of a table is held, from its header or its first row.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/tables/edge_columns.hpp"
#include "io/tables/field_splitter.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

struct table_layout {
  row_syntax syntax;
  edge_columns columns;
  std::size_t first_line = 0;  ///< The header's or the first row's. A title lies above it.
  std::optional<typed_line> header;
  bool header_may_repeat = false;  ///< As in joined files. If not, a line like it is a row.
  std::vector<std::string> names;  ///< Of each column, if there is a header.
  std::size_t least_fields = 0;
  bool kind_is_optional = false;  ///< Its field may be empty.
  bool kind_may_lack = false;     ///< A row may also end before it.
};

/// `top` has a row at least.
table_layout find_layout(const table_file& file, const table_top& top);

}  // namespace vyre::io::detail
