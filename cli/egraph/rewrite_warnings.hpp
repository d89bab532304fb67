// Rewrites that are valid, but unlikely to be what was meant.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <vyre/egraph/rewrite.hpp>
#include <vyre/io/serialized_egraph.hpp>

namespace vyre::cli {

/// Lines for standard error. `terms` has the operators of the rewrites too.
std::vector<std::string> rewrite_warnings(const std::string& path,
                                          std::span<const egraph::rewrite> rewrites,
                                          const io::serialized_egraph& terms);

}  // namespace vyre::cli
