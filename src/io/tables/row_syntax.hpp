// Tells from a table's first rows what separates their fields, and refuses where the rows have two
// likely readings or are in a format that is no table.
#pragma once

#include <optional>
#include <span>

#include "io/tables/field_splitter.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

/// For rows with no header above them. There is one at least.
row_syntax find_syntax(const table_file& file, std::span<const typed_line> rows,
                       std::optional<char> separator);

/// Throws errc::unsupported for a graph in a format that would pass for a table.
void refuse_other_formats(const table_file& file, const table_top& top);

}  // namespace vyre::io::detail
