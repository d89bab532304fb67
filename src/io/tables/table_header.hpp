// Finds a table's header: past any title, behind a #, or by the numbers that start its rows.
#pragma once

#include <optional>
#include <span>

#include "io/tables/edge_columns.hpp"
#include "io/tables/field_splitter.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

struct header_search {
  row_syntax syntax;
  std::span<const typed_line> rows;        ///< Those of the top, less the title.
  std::optional<typed_line> header;        ///< The first of `rows`, or a comment above it.
  std::optional<edge_columns> in_comment;  ///< What such a comment names.
  bool may_repeat = false;    ///< As in joined files. If not, a line like the header is a row.
  bool numbers_rows = false;  ///< In a first column that has no name.
  bool lacks_field = false;   ///< The header has no field for that column.
};

/// `top` has a row at least. Throws where a line could be a header or a row.
header_search find_header(const table_file& file, const table_top& top);

}  // namespace vyre::io::detail
