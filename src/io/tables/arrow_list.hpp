// Reads edges as people write them by hand: `a -> b`, `a -> b -> c : kind`, `a -- b`.
#pragma once

#include <vyre/io/edge_list.hpp>

#include "io/tables/table_file.hpp"
#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

/// False for a table that only has arrows within its names. `top` has a row at least.
bool is_arrow_list(const table_file& file, const table_top& top);

edge_list read_arrow_list(const table_file& file, const table_top& top);

}  // namespace vyre::io::detail
