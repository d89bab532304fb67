// The formats in which edges come: how each is recognised, and its reader. Each has its own file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <vyre/io/edge_list.hpp>

#include "io/tables/table_top.hpp"

namespace vyre::io::detail {

/// If the comments at `lines` hold a banner, moves up to it. Some collections write it with one %.
bool find_matrix_banner(line_cursor& lines);
/// The next of `lines` is the banner.
edge_list read_matrix_market(const table_file& file, line_cursor lines);

/// Whether the first line that is no comment is meant as a statement, well formed or not.
bool starts_as_ntriples(line_cursor lines);
/// A literal may hold NUL, which is refused in any other text. This writes it as an escape.
void escape_nul_bytes(std::string& ntriples);
edge_list read_ntriples(const table_file& file);
/// The id of a term in any of its spellings, or of an IRI without its brackets.
std::optional<std::uint32_t> find_rdf_term(const name_table& names, std::string_view name);

/// False for a table that only has arrows within its names. `top` has a row at least.
bool is_arrow_list(const table_file& file, const table_top& top);
edge_list read_arrow_list(const table_file& file, const table_top& top);

/// Throws errc::unsupported for a graph in a format that would pass for a table.
void refuse_other_formats(const table_file& file, const table_top& top);
/// `known` may hold the ends of another table, which tell a first row of data from a header.
edge_list read_edge_table(const table_file& file, const table_top& top, const name_table& known);

}  // namespace vyre::io::detail
