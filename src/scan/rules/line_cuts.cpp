// Whether the matches of rules keep within lines, so that a text of any size can be searched a few
// lines at a time.
#include <algorithm>
#include <variant>

#include <vyre/scan/detail/tables/rule_properties.hpp>

#include "scan/perl/code/tree_shapes.hpp"
#include "scan/rules/parsed_rules.hpp"

namespace vyre::scan::detail {
namespace {

/// A cut turns the newline before it into the last, and what follows into the start of a text.
bool notices_cuts(condition when) {
  return allowed_ahead(when, kinds::text_edge) != allowed_ahead(when, kinds::inner_newline) ||
         allowed_behind(when, kinds::last_newline) != allowed_behind(when, kinds::inner_newline);
}

/// Lookarounds and backreferences reach only as far as the items inside them, or in their groups.
bool crosses_lines(const regex::syntax::node& item, const regex::set_pool& sets) {
  if (const auto* one = std::get_if<regex::syntax::character>(&item)) return one->value == '\n';
  if (const auto* set = std::get_if<regex::syntax::set>(&item))
    return overlaps({'\n', '\n'}, sets[set->members]);
  const auto* anchor = std::get_if<regex::syntax::anchor>(&item);
  return anchor != nullptr && notices_cuts(anchor->when);
}

line_cuts cuts_allowed_by(const regex::syntax_tree& tree, const regex::set_pool& sets) {
  if (std::ranges::any_of(tree.nodes, [&](const auto& item) { return crosses_lines(item, sets); }))
    return line_cuts::none;
  const auto root = static_cast<std::uint32_t>(tree.nodes.size() - 1);
  return perl::tree_shapes{tree, sets}[root].may_be_empty ? line_cuts::between_lines
                                                          : line_cuts::after_lines;
}

}  // namespace

line_cuts cuts_allowed_by(std::span<const rule> rules) {
  parsed_rules list{rules, /*takes_perl_syntax=*/true};
  line_cuts allowed = line_cuts::after_lines;
  try {
    for (const std::size_t index : list.all()) {
      if (!rules[index].by_line)
        allowed = std::min(allowed, cuts_allowed_by(list.tree(index), list.sets()));
    }
  } catch (const pattern_error&) {
    return line_cuts::none;
  }
  return allowed;
}

}  // namespace vyre::scan::detail
