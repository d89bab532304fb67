// Several scanners as one, for rules that cannot all read the text in the same way. Each gets the
// whole text, and their lists are merged on the host.
#pragma once

#include <memory>
#include <vector>

#include "scan/any_scanner.hpp"

namespace vyre::cli {

/// There is one of `scanners` for each of the groups of `compiled`. It cannot tokenize.
std::unique_ptr<any_scanner> merge_scanners(std::vector<std::unique_ptr<any_scanner>> scanners,
                                            const compiled_rules& compiled);

}  // namespace vyre::cli
