// One line of a file of terms, and the nodes that it gives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io::detail {

inline s_expression take_term(s_expression_line& line, std::uint64_t room) {
  s_expression term = line.take_expression("term");
  line.require_end("term", "put one term on a line, and each list in parentheses");
  if (const auto variable = std::ranges::find_if(term, &s_atom::is_variable);
      variable != term.end()) {
    line.refuse_at(variable->offset,
                   "a term cannot hold the variable " + vyre::detail::in_quotes(variable->name),
                   "remove the ?, or put the name in quotes");
  }
  if (term.size() > room) {
    line.refuse_at(term[room].offset, "the terms have 2^31 nodes", "split the file",
                   errc::limit_exceeded);
  }
  return term;
}

/// From the last atom to the first, so that a node's children are on top of the stack.
inline void add_term(const s_expression& term, host_egraph& graph, name_table& operators) {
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

}  // namespace vyre::io::detail
