#include "scan/rule_division.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace vyre::cli {
namespace {

bool is_plain(const scan::rule& rule) {
  return rule.dialect == scan::dialect::ripgrep;
}

/// A scanner runs all its rules in one pass and on any input, so it also gets the plain patterns
/// whose matches follow from their ends.
rule_division divide_for_count(std::span<const scan::rule> rules) {
  const std::vector<scan::detail::match_length> lengths = scan::detail::fixed_lengths(rules);
  std::unordered_map<std::uint32_t, std::size_t> rules_with_id;
  for (const scan::rule& each : rules) ++rules_with_id[each.id];
  rule_division division;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const std::uint32_t id = rules[index].id;
    if (is_plain(rules[index]) && (lengths[index].units == 0 || rules_with_id[id] > 1)) {
      division.matched.push_back(index);
      continue;
    }
    division.scanned.push_back(index);
    if (!is_plain(rules[index]) || !lengths[index].may_overlap) continue;
    // The ids of plain patterns ascend, and are below the number of rules.
    division.overlapping.resize(id);
    division.overlapping.push_back(lengths[index]);
  }
  return division;
}

}  // namespace

rule_division divide_rules(std::span<const scan::rule> rules, const scan_request& request) {
  if (request.format == scan_format::count && std::ranges::any_of(rules, is_plain))
    return divide_for_count(rules);
  rule_division division;
  for (std::size_t index = 0; index < rules.size(); ++index)
    (request.prints_matches() ? division.matched : division.scanned).push_back(index);
  std::ranges::stable_sort(division.matched, {},
                           [&](std::size_t index) { return rules[index].id; });
  return division;
}

}  // namespace vyre::cli
