// Saturations that are valid, but unlikely to be what was meant.
#pragma once

#include <string>
#include <vector>

#include <vyre/egraph/ruleset.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/serialized_egraph.hpp>

#include "egraph/command.hpp"

namespace vyre::cli {

/// Lines for standard error. `saved` is what --graph gave, and has the operators of all three.
std::vector<std::string> saturation_warnings(const egraph_request& request,
                                             const egraph::ruleset& rules, const io::problem& added,
                                             const io::serialized_egraph& saved);

}  // namespace vyre::cli
