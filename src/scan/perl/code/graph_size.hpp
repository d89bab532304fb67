// Whether a rule has a choice graph, and how large, without building it.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

/// About its number of nodes, or 0 if only the backtracker can run it. `code` is all the rules'.
[[nodiscard]] std::uint32_t graph_size(const rule_code& rule, std::span<const instruction> code);

}  // namespace vyre::scan::detail::perl
