#include "scan/rules/parsed_rules.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace vyre::scan::detail {
namespace {

std::vector<rule> checked_copy(std::span<const rule> list) {
  if (list.empty())
    throw error{errc::invalid_argument, "", "there are no rules", "give at least one rule"};
  if (list.size() > regex::limits::rules) {
    throw error{errc::limit_exceeded, "",
                "there are more than " + std::to_string(regex::limits::rules) + " rules",
                "compile them as several programs"};
  }
  return {list.begin(), list.end()};
}

regex::rule_flags flags_of(const rule& source, bool takes_perl_syntax) {
  regex::rule_flags flags = regex::parse_flags(source.flags);
  regex::syntax_modes& modes = flags.modes;
  modes.ripgrep = modes.class_operators = modes.crlf = source.dialect == dialect::ripgrep;
  modes.python = source.dialect == dialect::python;
  modes.whole_characters = source.dialect != dialect::hyperscan && !modes.python;
  modes.perl = takes_perl_syntax;
  modes.by_line = source.by_line;
  modes.whole_word = source.extent == extent::word;
  modes.whole_line = source.extent == extent::line;
  return flags;
}

}  // namespace

parsed_rules::parsed_rules(std::span<const rule> list, bool takes_perl_syntax)
    : rules{checked_copy(list)}, takes_perl_syntax_{takes_perl_syntax}, trees_(list.size()) {}

parsed_rules::parsed_rules(std::span<const rule> list,
                           std::vector<std::optional<regex::syntax_tree>> trees,
                           regex::set_pool sets)
    : rules{checked_copy(list)}, sets_{std::move(sets)}, trees_{std::move(trees)} {}

const regex::syntax_tree& parsed_rules::tree(std::size_t index) {
  std::optional<regex::syntax_tree>& known = trees_[index];
  return known ? *known
               : known.emplace(regex::parse(rules[index].pattern,
                                            flags_of(rules[index], takes_perl_syntax_), sets_));
}

bool parsed_rules::have_perl_syntax(const index_list& indices) {
  return std::ranges::any_of(indices, [&](std::size_t index) {
    try {
      return tree(index).perl_syntax.has_value();
    } catch (const pattern_error&) {
      return false;
    }
  });
}

index_list parsed_rules::all() const {
  index_list indices(rules.size());
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  return indices;
}

std::vector<index_list> parsed_rules::by_id(index_list indices) const {
  std::ranges::stable_sort(indices, {}, [&](std::size_t index) { return rules[index].id; });
  std::vector<index_list> lists;
  for (const std::size_t index : indices) {
    if (lists.empty() || rules[lists.back()[0]].id != rules[index].id) lists.emplace_back();
    lists.back().push_back(index);
  }
  return lists;
}

std::string parsed_rules::name_of(std::size_t index) const {
  const rule& own = rules[index];
  return "rule " + (own.name.empty() ? std::to_string(own.id) : own.name);
}

error parsed_rules::at_rule(const pattern_error& fault, std::size_t index) const {
  return fault.within(name_of(index)).at_item(index);
}

}  // namespace vyre::scan::detail
