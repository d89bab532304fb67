// The tokens of examples/c.rules, by a lexer that uses no automaton.
#pragma once

#include <string_view>
#include <vector>

#include <vyre/scan/match.hpp>

namespace vyre::bench {

std::vector<scan::match_span> c_tokens(std::string_view text);

}  // namespace vyre::bench
