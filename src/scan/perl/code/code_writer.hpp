// From one rule's syntax tree to its code.
#pragma once

#include <cstdint>

#include "regex/syntax_tree.hpp"
#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {

/// Throws `pattern_error`, and the image's code is then as it was.
void write_rule(std::uint32_t id, const regex::syntax_tree& tree, const regex::set_pool& sets,
                code_image& image, bool lines_only = false);

/// Throws the `pattern_error` for which a scanner refuses the rule, if there is one.
void check_for_ends(const regex::syntax_tree& tree, const regex::set_pool& sets);

}  // namespace vyre::scan::detail::perl
