// Reads a table with an edge, or a triple, on each row, in whichever layout its first lines show.
#pragma once

#include <vyre/io/edge_list.hpp>
#include <vyre/io/name_table.hpp>

#include "io/tables/table_file.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

/// `known` may hold the ends of another table, which tell a first row of data from a header.
edge_list read_edge_table(const table_file& file, const table_top& top, const name_table& known);

}  // namespace vyre::io::detail
