// Prepares an automaton's words for a sweep that steps them a strip of text at a time.
#pragma once

#include <span>

#include <vyre/scan/detail/tables/sparse_tables.hpp>

#include "automata/nfa.hpp"

namespace vyre::scan::detail {

/// Returns false if an edge leaves its word, and not by a carry into the first position of the
/// next.
bool mark_strips(const automata::nfa& positions, std::span<sparse_word> words);

}  // namespace vyre::scan::detail
