// A file of terms, with its goals and unions.
#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/read_rewrites.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io {
namespace detail {
namespace {

class problem_reader {
 public:
  problem_reader(name_table& operators, bool takes_all)
      : operators_{operators}, takes_all_{takes_all} {}

  problem read(std::string contents, std::string_view file) {
    const typed_text text{std::move(contents), file};
    for (auto cursor = text.lines(); const auto next = cursor.next();) {
      if (is_blank_or_comment(next->text)) continue;
      s_expression_line line{*next, file, made_.bad_constant};
      read_line(line);
    }
    return std::move(made_);
  }

 private:
  void read_line(s_expression_line& line) {
    const std::string_view whole = line.rest();
    const s_expression first = take_term(line, "term");
    if (takes_all_ && whole.starts_with("@union") && first[0].name == "@union" &&
        !is_blank_or_comment(line.rest())) {
      const egraph::class_id one = add_nodes(take_term(line, "term"));
      made_.unions.push_back({one, add_nodes(take_term(line, "second term"))});
      return line.require_end("second term", "write @union TERM TERM");
    }
    made_.terms.roots.push_back(add_nodes(first));
    if (takes_all_ && line.take_word("=")) {
      made_.goals.push_back({made_.terms.roots.back(), numbered(take_term(line, "right side"))});
      made_.statements.push_back({std::string{line.taken_from(whole)}, numbered(first)});
    }
    line.require_end("term", takes_all_ ? "write TERM, TERM = TERM or @union TERM TERM on a line, "
                                          "and put each list in parentheses"
                                        : "put one term on a line, and each list in parentheses");
  }

  s_expression take_term(s_expression_line& line, const std::string& what) const {
    if (line.rest().starts_with('#')) line.refuse("there is no " + what, "write it before the #");
    s_expression term = line.take_expression(what);
    if (const auto variable = std::ranges::find_if(term, &s_atom::is_variable);
        variable != term.end()) {
      line.refuse_at(variable->offset,
                     "a term cannot hold the variable " + in_quotes(variable->name),
                     "remove the ?, or put the name in quotes");
    }
    if (const std::uint64_t room = egraph::max_ids - made_.terms.nodes(); term.size() > room) {
      line.refuse_at(term[room].offset, "the terms have 2^31 nodes", "split the file",
                     errc::limit_exceeded);
    }
    line.check_constants(term);
    return term;
  }

  egraph::term numbered(const s_expression& atoms) {
    egraph::term nodes;
    nodes.reserve(atoms.size());
    for (const s_atom& atom : atoms) nodes.push_back({operators_.add(atom.name), atom.arity});
    return nodes;
  }

  /// From the last atom to the first, so that a node's children are on top of the stack.
  egraph::class_id add_nodes(const s_expression& term) {
    host_egraph& graph = made_.terms;
    std::vector<egraph::class_id> finished;
    for (std::size_t index = term.size(); index-- != 0;) {
      const s_atom& atom = term[index];
      graph.children.insert(graph.children.end(), finished.rbegin(),
                            finished.rbegin() + atom.arity);
      finished.resize(finished.size() - atom.arity);
      finished.push_back(graph.class_count);
      graph.classes.push_back(graph.class_count++);
      graph.operators.push_back(operators_.add(atom.name));
      graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
    }
    return finished.back();
  }

  name_table& operators_;
  bool takes_all_;
  problem made_;
};

}  // namespace
}  // namespace detail

problem parse_problem(std::string contents, std::string_view name, name_table& operators) {
  return detail::problem_reader{operators, /*takes_all=*/true}.read(std::move(contents), name);
}

host_egraph parse_terms(std::string contents, std::string_view name, name_table& operators) {
  return detail::problem_reader{operators, /*takes_all=*/false}
      .read(std::move(contents), name)
      .terms;
}

}  // namespace vyre::io
