// A list of rules with their syntax trees. Each pattern is parsed once, when it is first needed.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/scan/rule.hpp>

#include "automata/pattern_error.hpp"
#include "regex/syntax_tree.hpp"

namespace vyre::scan::detail {

using namespace automata;

/// Indices in a list of rules.
using index_list = std::vector<std::size_t>;

class parsed_rules {
 public:
  /// Refuses a list that is empty or too long.
  explicit parsed_rules(std::span<const rule> list, bool takes_perl_syntax = false);
  /// For rules that have no text. Those that are used have a tree, whose sets are in `sets`.
  parsed_rules(std::span<const rule> list, std::vector<std::optional<regex::syntax_tree>> trees,
               regex::set_pool sets);

  const std::vector<rule> rules;

  /// Throws `pattern_error`, as does `lower`. Once a rule is compiled, its tree is only read, and
  /// several threads may ask for it.
  const regex::syntax_tree& tree(std::size_t index);

  [[nodiscard]] expression lower(std::size_t index, regex::character_encoding& encoding,
                                 priorities order = priorities::drop) {
    return regex::lower(tree(index), sets_, encoding, order);
  }

  /// Whether one of them has syntax that no automaton takes. One that cannot be parsed has none.
  [[nodiscard]] bool have_perl_syntax(const index_list& indices);

  [[nodiscard]] const regex::set_pool& sets() const { return sets_; }

  [[nodiscard]] index_list all() const;
  /// `indices` in a list for each id, ascending by id.
  [[nodiscard]] std::vector<index_list> by_id(index_list indices) const;

  /// As messages call it.
  [[nodiscard]] std::string name_of(std::size_t index) const;
  /// `fault` as an error that names the rule.
  [[nodiscard]] error at_rule(const pattern_error& fault, std::size_t index) const;

 private:
  bool takes_perl_syntax_ = false;
  regex::set_pool sets_;
  std::vector<std::optional<regex::syntax_tree>> trees_;
};

}  // namespace vyre::scan::detail
