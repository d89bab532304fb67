// From an expression to an NFA, in two steps. They throw `pattern_error` past a limit.
#pragma once

#include <cstddef>

#include "automata/expression.hpp"
#include "automata/nfa.hpp"

namespace vyre::automata {

/// A framed NFA with labels. Position 0 is its one context and the last its one final. Between them
/// is a position for each leaf, with repeats written out.
[[nodiscard]] nfa build_nfa(const expression& pattern);

/// The size of that NFA, without building it. Each edge that crosses an assertion counts as one.
[[nodiscard]] std::size_t count_follow_ranges(const expression& pattern);

/// The matches of a result of `build_nfa`, in an NFA without labels, so that whoever runs it needs
/// no notion of context. With `look_ahead` it looks ahead even if it has no need to, so that it can
/// be united with one that has.
[[nodiscard]] nfa resolve_assertions(const nfa& labelled, bool look_ahead = false);

/// For a result of `build_nfa` that keeps priorities: a framed NFA without labels, whose longest
/// match from each start is the first that Perl would try and that is not empty.
[[nodiscard]] nfa leftmost_first(const nfa& ordered);

}  // namespace vyre::automata
