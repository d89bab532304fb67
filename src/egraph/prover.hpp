// Turns one term into another along the links of a history. To cross a rewrite's link, only as much
// of the term is changed as its pattern asks for: a variable takes whichever subterm is there. Each
// such change follows earlier links, or is in a smaller subterm, and so the work ends.
#pragma once

#include <span>

#include <vyre/egraph/explain.hpp>

#include "egraph/proof_forest.hpp"
#include "egraph/term_store.hpp"

namespace vyre::egraph::detail {

/// The two terms are in one class. `rewrites` are the history's.
proof prove(proof_forest& forest, term_store& terms, std::span<const rewrite> rewrites,
            term_id left, term_id right);

}  // namespace vyre::egraph::detail
