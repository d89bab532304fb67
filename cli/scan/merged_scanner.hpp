// Several scanners as one, for rules that cannot all read the text in the same way. Each gets the
// whole text, and their lists are merged on the host.
#pragma once

#include <memory>

#include <vyre/runtime/any_backend.hpp>

#include "scan/compiled_rules.hpp"
#include "scan/request.hpp"
#include "scan/rule_scanner.hpp"

namespace vyre::cli {

/// With several groups it cannot tokenize.
std::unique_ptr<rule_scanner> make_scanner(const any_backend& backend,
                                           const compiled_rules& compiled,
                                           const scan_request& request,
                                           const scanner_setting& setting);

}  // namespace vyre::cli
