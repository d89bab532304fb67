// Finds the rules whose Perl matches follow from a scanner's ends: those that read a fixed number
// of characters, and make no choice.
#include <algorithm>
#include <optional>
#include <variant>
#include <vector>

#include <vyre/scan/detail/tables/rule_properties.hpp>

#include "regex/named_classes.hpp"
#include "scan/rules/parsed_rules.hpp"

namespace vyre::scan::detail {
namespace {

/// What each character of a match may be.
using class_row = std::vector<interval_list>;

template <class... Kinds>
bool is_any_of(const regex::syntax::node& item) {
  return (std::holds_alternative<Kinds>(item) || ...);
}

/// None if the pattern has a choice, or reads both bytes and characters. Assertions only take
/// occurrences away, and are left out.
std::optional<class_row> row_of(const regex::syntax_tree& tree, const regex::set_pool& sets) {
  using namespace regex::syntax;
  const bool utf8 = tree.flags.modes.utf8;
  class_row row;
  for (const regex::syntax::node& item : tree.nodes) {
    const auto* one = std::get_if<character>(&item);
    const auto* many = std::get_if<set>(&item);
    if (one != nullptr && one->utf8 == utf8) {
      row.push_back({{one->value, one->value}});
    } else if (many != nullptr && many->utf8 == utf8 && !many->takes_lone_bytes &&
               sets[many->whole_characters].empty()) {
      append(row.emplace_back(), sets[many->members]);
    } else if (!is_any_of<anchor, line_end, word_edge, sequence, group>(item)) {
      return std::nullopt;
    }
  }
  return row;
}

bool share_a_member(const interval_list& one, const interval_list& other) {
  return std::ranges::any_of(one, [&](interval range) { return overlaps(range, other); });
}

/// Whether a second occurrence could start inside the first. A whole word follows no `word`.
bool may_overlap(const class_row& row, const interval_list& word) {
  constexpr std::size_t longest_row = 1024;  // The search is quadratic.
  if (row.size() > longest_row) return true;
  for (std::size_t shift = 1; shift < row.size(); ++shift) {
    if (std::equal(row.begin() + shift, row.end(), row.begin(), share_a_member) &&
        !includes(word, row[shift - 1]))
      return true;
  }
  return false;
}

}  // namespace

std::vector<match_length> fixed_lengths(std::span<const rule> rules) {
  parsed_rules list{rules, /*takes_perl_syntax=*/true};
  std::vector<match_length> lengths(rules.size());
  for (const std::size_t index : list.all()) {
    try {
      const regex::syntax_tree& tree = list.tree(index);
      const std::optional<class_row> row = row_of(tree, list.sets());
      if (!row) continue;
      interval_list word;
      if (tree.flags.modes.whole_word) regex::append_perl_class('w', tree.flags.modes, word);
      coalesce(word);
      lengths[index] = {static_cast<std::uint32_t>(row->size()), tree.flags.modes.utf8,
                        may_overlap(*row, word)};
    } catch (const pattern_error&) {
      continue;  // Whatever compiles the rule reports that.
    }
  }
  return lengths;
}

}  // namespace vyre::scan::detail
