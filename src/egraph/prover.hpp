// Turns one term into another along the links of a history. To cross a rewrite's link, only as much
// of the term is changed as its pattern asks for: a variable takes whichever subterm is there.
//
// Why that ends: say that each child in a term has the time at which it joined the class that its
// parent's node wants. Reaching a node spends the time of its path, and leaves only earlier times
// and those that the term had. So the times along each path of the term fall, as multisets.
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
