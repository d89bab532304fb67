// Reads N-Triples as a graph: a statement is an edge from its subject to its object, and its
// predicate is the kind.
#pragma once

#include <string>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/edge_list.hpp>

#include "io/tables/table_file.hpp"

namespace vyre::io::detail {

/// Whether the first line that is no comment is meant as a statement, well formed or not.
bool starts_as_ntriples(line_cursor lines);

/// A literal may hold NUL, which is refused in any other text. This writes it as an escape.
void escape_nul_bytes(std::string& ntriples);

edge_list read_ntriples(const table_file& file);

}  // namespace vyre::io::detail
