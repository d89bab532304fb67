// What each instruction of a rule can begin with, and the shortcuts that follow from it.
#pragma once

#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {

/// For the rule whose code ends the image. Its leading run, if any, is looked for from `lead` on.
void add_guides(rule_code& rule, std::uint32_t lead, code_image& image);

}  // namespace vyre::scan::detail::perl
