// Reductions that keep the end of every match but not its start. They rest on the search being
// unanchored: a match that has a shorter match as its suffix adds no end.
#pragma once

#include "automata/expression.hpp"
#include "regex/syntax_modes.hpp"

namespace vyre::scan::detail {

/// Turns `a{2,9}b` into `a{2}b`, and `.*b` into `b`.
void shrink_leading_repeats(automata::expression& pattern);

/// For a search that only lays each match in the line of its last byte. Fewer ends then do, as in
/// `error` for `error.*`. An empty match at the start of a line would land in the line before, so
/// it reads one byte.
void reduce_to_lines(automata::expression& pattern, const regex::syntax_modes& modes);

/// Drops the edges into positions that start, which every symbol enters anyway, and then the
/// positions that led nowhere else.
[[nodiscard]] automata::nfa without_edges_into_starts(automata::nfa rule);

}  // namespace vyre::scan::detail
