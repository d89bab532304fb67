#include <vyre/io/read_rewrites.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io {
namespace detail {
namespace {

/// One line of a file of rewrites, `NAME: LEFT => RIGHT`, and the rewrites that it gives.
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
      line_.refuse_at(atom.offset,
                      "the variable " + in_quotes(atom.name) + " is not bound by " + where, remedy);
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

s_expression take_term(s_expression_line& line, std::uint64_t room) {
  s_expression term = line.take_expression("term");
  line.require_end("term", "put one term on a line, and each list in parentheses");
  if (const auto variable = std::ranges::find_if(term, &s_atom::is_variable);
      variable != term.end()) {
    line.refuse_at(variable->offset, "a term cannot hold the variable " + in_quotes(variable->name),
                   "remove the ?, or put the name in quotes");
  }
  if (term.size() > room) {
    line.refuse_at(term[room].offset, "the terms have 2^31 nodes", "split the file",
                   errc::limit_exceeded);
  }
  return term;
}

/// From the last atom to the first, so that a node's children are on top of the stack.
void add_term(const s_expression& term, host_egraph& graph, name_table& operators) {
  std::vector<egraph::class_id> finished;
  for (std::size_t index = term.size(); index-- != 0;) {
    const s_atom& atom = term[index];
    graph.children.insert(graph.children.end(), finished.rbegin(), finished.rbegin() + atom.arity);
    finished.resize(finished.size() - atom.arity);
    finished.push_back(graph.class_count);
    graph.classes.push_back(graph.class_count++);
    graph.operators.push_back(operators.add(atom.name));
    graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
  }
  graph.roots.push_back(finished.back());
}

}  // namespace
}  // namespace detail

std::vector<egraph::rewrite> parse_rewrites(std::string contents, std::string_view name,
                                            name_table& operators) {
  const detail::typed_text text{std::move(contents), name};
  std::vector<egraph::rewrite> rewrites;
  for (auto cursor = text.lines(); const auto line = cursor.next();) {
    if (!detail::is_blank_or_comment(line->text))
      detail::rewrite_line{*line, name}.add_to(rewrites, operators);
  }
  return rewrites;
}

host_egraph parse_terms(std::string contents, std::string_view name, name_table& operators) {
  const detail::typed_text text{std::move(contents), name};
  host_egraph graph;
  for (auto cursor = text.lines(); const auto line = cursor.next();) {
    if (detail::is_blank_or_comment(line->text)) continue;
    detail::s_expression_line reader{*line, name};
    detail::add_term(detail::take_term(reader, egraph::max_ids - graph.nodes()), graph, operators);
  }
  return graph;
}

}  // namespace vyre::io
