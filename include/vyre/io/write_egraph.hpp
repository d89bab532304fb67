// Writes an e-graph as the JSON of egraph-serialize, or as a drawing for Graphviz. The text goes to
// a function of the caller's, so none of it has to be held.
#pragma once

#include <functional>
#include <string_view>

#include <vyre/io/serialized_egraph.hpp>

namespace vyre::io {
namespace detail {

using text_sink = std::function<void(std::string_view)>;

void write_json(const serialized_egraph& file, const text_sink& write);
void write_graphviz(const serialized_egraph& file, const text_sink& write);

}  // namespace detail

/// Passes the text, piece by piece, to `write(std::string_view)`. An infinite cost becomes `null`.
/// Throws errc::invalid_argument for what the format cannot hold: a child with no node, a cost that
/// is NaN or minus infinity, a name that is not UTF-8.
template <class Write>
void write_egraph_json(const serialized_egraph& file, Write&& write) {
  detail::write_json(file, [&](std::string_view text) { write(text); });
}

/// As `write_egraph_json`. A class is a cluster, bold if it is a root, and a subsumed node is grey.
template <class Write>
void write_egraph_graphviz(const serialized_egraph& file, Write&& write) {
  detail::write_graphviz(file, [&](std::string_view text) { write(text); });
}

}  // namespace vyre::io
