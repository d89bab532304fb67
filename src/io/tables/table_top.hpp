// The top of a table: what its comments say, and a sample of rows from which its separator and
// header are told. Also the rule for lines that start with #.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/tables/field_splitter.hpp"
#include "io/tables/table_file.hpp"

namespace vyre::io::detail {

struct table_top {
  static constexpr std::size_t most_rows = 32;

  explicit table_top(const table_file& file);

  std::vector<typed_line> rows;            ///< The first lines that are rows for certain.
  std::optional<typed_line> last_comment;  ///< Above them.
  std::optional<char> separator;           ///< From the options, or from Excel's `sep=;`.
  bool says_undirected = false;            ///< As SNAP's files do.
  bool is_adjacency_list = false;
};

/// The first of tab, comma and semicolon that `line` has outside quotes, or else a space.
char first_separator(std::string_view line);

/// Whether `separator` splits every row into the same number of fields, two at least.
bool splits_evenly(std::span<const typed_line> rows, char separator);

struct header_line {
  char separator;
  edge_columns columns;
};

/// What `line` is as a header, if it names both ends. A # before it does not count.
std::optional<header_line> as_header(std::string_view line, std::optional<char> separator,
                                     const row_form& form);

/// Whether to pass over a line that starts with #. Throws if it could be a row, and no option says.
bool is_comment_line(const table_file& file, const table_top& top, const typed_line& line,
                     bool has_row_shape);

}  // namespace vyre::io::detail
