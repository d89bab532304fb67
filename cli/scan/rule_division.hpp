// Which rules of a request go to the scanner, which finds ends, and which to the matcher, which
// finds Perl's matches.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/rule_properties.hpp>
#include <vyre/scan/rule.hpp>

#include "scan/request.hpp"

namespace vyre::cli {

struct rule_division {
  std::vector<std::size_t> scanned;                     ///< Indices in the list, ascending.
  std::vector<std::size_t> matched;                     ///< The others, by id.
  std::vector<scan::detail::match_length> overlapping;  ///< As in `compiled_rules`.
};

rule_division divide_rules(std::span<const scan::rule> rules, const scan_request& request);

}  // namespace vyre::cli
