// What each instruction of a rule can begin with, and the shortcuts that follow from it.
#pragma once

#include "scan/perl/code_image.hpp"

namespace vyre::scan::detail::perl {

/// For the rule whose code ends the image.
void add_guides(rule_code& rule, code_image& image);

}  // namespace vyre::scan::detail::perl
