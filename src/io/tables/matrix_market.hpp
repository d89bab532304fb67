// Reads a Matrix Market file in coordinate format as a graph. An entry `i j` is the edge from i to
// j whatever its value, and in a file that stores one triangle also the edge from j to i.
#pragma once

#include <string_view>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/edge_list.hpp>

namespace vyre::io::detail {

/// If the comments at `lines` hold a banner, moves up to it. Some collections write it with one %.
bool find_matrix_banner(line_cursor& lines);

/// The next of `lines` is the banner. With `undirected`, a general matrix is mirrored too.
edge_list read_matrix_market(line_cursor lines, std::string_view file, bool undirected);

}  // namespace vyre::io::detail
