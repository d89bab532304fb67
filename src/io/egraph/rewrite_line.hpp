// A line of a file of rewrites: `NAME: LEFT => RIGHT if GUARD...`.
#pragma once

#include <vector>

#include <vyre/egraph/rewrite.hpp>
#include <vyre/io/name_table.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io::detail {

/// Adds one rewrite, or for `<=>` two.
void read_rewrite(s_expression_line& line, name_table& operators,
                  std::vector<egraph::rewrite>& rewrites);

}  // namespace vyre::io::detail
