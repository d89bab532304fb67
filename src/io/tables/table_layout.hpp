// How a table is laid out, as its first lines show: what separates the fields, which line is the
// header, and the columns to which every row is held. Each step has its own file.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/tables/field_splitter.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

/// For rows with no header above them. There is one at least.
row_syntax find_syntax(const table_file& file, std::span<const typed_line> rows,
                       std::optional<char> separator);

struct header_search {
  row_syntax syntax;
  std::span<const typed_line> rows;        ///< Those of the top, less the title.
  std::optional<typed_line> header;        ///< The first of `rows`, or a comment above it.
  std::optional<edge_columns> in_comment;  ///< What such a comment names.
  bool may_repeat = false;    ///< As in joined files. If not, a line like the header is a row.
  bool numbers_rows = false;  ///< In a first column that has no name.
  bool lacks_field = false;   ///< The header has no field for that column.

  /// The header's or the first row's. A title lies above it.
  [[nodiscard]] std::size_t first_line() const { return rows[0].number; }
  [[nodiscard]] field_splitter split(const typed_line& line) const { return {syntax, line.text}; }
};

/// `top` has a row at least. Throws where a line could be a header or a row.
header_search find_header(const table_file& file, const table_top& top);

struct table_layout : header_search {
  edge_columns columns;
  std::vector<std::string> names{};  ///< Of each column, if there is a header.
  std::size_t least_fields = 0;
  bool kind_is_optional = false;  ///< Its field may be empty.
  bool kind_may_lack = false;     ///< A row may also end before it.
};

/// Likewise.
table_layout find_layout(const table_file& file, const table_top& top);

}  // namespace vyre::io::detail
