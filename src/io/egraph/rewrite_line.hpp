// One line of a file of rewrites, `NAME: LEFT => RIGHT`, and the rewrites that it gives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/egraph/rewrite.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/name_table.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io::detail {

class rewrite_line {
 public:
  rewrite_line(const typed_line& line, std::string_view file) : line_{line, file} {
    take_name();
    left_ = take_side("left side");
    both_ways_ = line_.take("<=>");
    if (!both_ways_ && !line_.take("=>")) {
      line_.refuse_stray_parenthesis();
      line_.refuse("=> or <=> must follow the left side",
                   "write NAME: LEFT => RIGHT, with spaces around the arrow");
    }
    right_ = take_side("right side");
    line_.require_end("right side", "put one rewrite on a line, and each list in parentheses");
    require_bound(right_, left_, "the left side", "use it on the left too, or remove it");
    if (both_ways_) {
      require_bound(left_, right_, "the right side, which <=> also matches",
                    "use it on the right too, or write =>");
    }
  }

  void add_to(std::vector<egraph::rewrite>& rewrites, name_table& operators) const {
    egraph::rewrite forward{name_, {}, {}, {}};
    forward.left = numbered(left_, forward.variables, operators);
    forward.right = numbered(right_, forward.variables, operators);
    rewrites.push_back(forward);
    if (both_ways_) {
      rewrites.push_back({name_ + "-rev", forward.right, forward.left, forward.variables});
    }
  }

 private:
  void take_name() {
    const std::string_view text = line_.rest();
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || text.find_first_of("(?:") == 0) {
      line_.refuse("the line does not start with a name and a colon",
                   "write NAME: LEFT => RIGHT, or start a comment with #");
    }
    name_ = trim_blanks(text.substr(0, colon));
    line_.take(text.substr(0, colon + 1));
  }

  s_expression take_side(const std::string& what) {
    if (line_.rest().starts_with("=>") || line_.rest().starts_with("<=>")) {
      line_.refuse("an arrow stands where the " + what + " should", "write NAME: LEFT => RIGHT");
    }
    s_expression side = line_.take_expression(what);
    if (side.size() > egraph::max_pattern_size) {
      line_.refuse_at(side[egraph::max_pattern_size].offset,
                      "the " + what + " has more than " + std::to_string(egraph::max_pattern_size) +
                          " operators and variables",
                      "split the rewrite", errc::limit_exceeded);
    }
    return side;
  }

  void require_bound(const s_expression& added, const s_expression& matched,
                     const std::string& where, std::string_view remedy) const {
    for (const s_atom& atom : added) {
      const auto binds = [&](const s_atom& other) {
        return other.is_variable && other.name == atom.name;
      };
      if (!atom.is_variable || std::ranges::any_of(matched, binds)) continue;
      line_.refuse_at(
          atom.offset,
          "the variable " + vyre::detail::in_quotes(atom.name) + " is not bound by " + where,
          remedy);
    }
  }

  static std::vector<egraph::pattern_node> numbered(const s_expression& side,
                                                    std::vector<std::string>& variables,
                                                    name_table& operators) {
    std::vector<egraph::pattern_node> nodes;
    for (const s_atom& atom : side) {
      if (!atom.is_variable) {
        nodes.push_back({operators.add(atom.name), atom.arity, false});
        continue;
      }
      const auto known = std::ranges::find(variables, atom.name);
      nodes.push_back({static_cast<std::uint32_t>(known - variables.begin()), 0, true});
      if (known == variables.end()) variables.push_back(atom.name);
    }
    return nodes;
  }

  s_expression_line line_;
  std::string name_;
  s_expression left_;
  s_expression right_;
  bool both_ways_ = false;
};

}  // namespace vyre::io::detail
