// The form in which every oracle gives its matches.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace vyre::test {

/// Distinct (end, id) pairs, ascending.
using match_list = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

}  // namespace vyre::test
