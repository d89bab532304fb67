// What must hold of a rewrite before it is planned, and of a term.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph::detail {

/// Throws errc::invalid_argument or errc::limit_exceeded at the rewrite's name. Returns a bound on
/// its operators.
std::uint32_t require_sound_form(const rewrite& source, std::size_t index);

/// Throws errc::invalid_argument at `place` unless the nodes are one tree of operators.
void require_term(const term& nodes, const std::string& place);

}  // namespace vyre::egraph::detail
