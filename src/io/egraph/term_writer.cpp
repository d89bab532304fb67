#include <vyre/io/term_writer.hpp>

#include <algorithm>

#include <vyre/core/error.hpp>
#include <vyre/io/fetch_terms.hpp>

#include "io/egraph/s_expression.hpp"

namespace vyre::io {
namespace {

constexpr std::uint64_t most_counted = std::uint64_t{1} << 62U;

struct term_visit {
  egraph::class_id id;
  std::uint32_t next_child = 0;
};

/// Whether the atom would be refused, or be cut by a comment, unless a list held it.
bool needs_list(std::string_view name) {
  return detail::looks_like_pattern(name) || name.find(';') != std::string_view::npos;
}

}  // namespace

std::string detail::spelled_atom(std::string_view name) {
  bool is_plain = !name.empty() && name.find_first_of("?#\"") != 0;
  for (std::string_view rest = name; is_plain && !rest.empty(); rest.remove_prefix(1)) {
    is_plain = !ends_atom(rest) && !starts_invisibly(rest);
  }
  if (is_plain) return std::string{name};
  std::string escaped;
  for (const char each : name) {
    if (each == '"' || each == '\\') escaped += '\\';
    escaped += each;
  }
  std::string text{'"'};
  vyre::detail::append_printable(escaped, text);
  return text += '"';
}

void detail::renumber_classes(host_egraph& terms, std::span<const egraph::class_id> dag) {
  std::vector<std::uint32_t> by_class = terms.classes;
  const auto class_of = [&](std::uint32_t node) { return dag[node]; };
  std::ranges::sort(by_class, {}, class_of);
  const auto renumber = [&](egraph::class_id& id) {
    const auto found = std::ranges::lower_bound(by_class, id, {}, class_of);
    if (found == by_class.end() || dag[*found] != id) {
      throw error{errc::invalid_argument, "class " + std::to_string(id),
                  "it is not in the extracted DAG", "pass the image and roots of that extraction"};
    }
    id = *found;
  };
  std::ranges::for_each(terms.children, renumber);
  std::ranges::for_each(terms.roots, renumber);
}

std::string term_text(const egraph::term& nodes, const name_table& operators) {
  std::string text;
  std::vector<std::uint32_t> children_left;
  for (const egraph::pattern_node& node : nodes) {
    if (node.is_variable || node.symbol >= operators.size()) {
      throw error{errc::invalid_argument, "term", "it has a variable, or an operator with no name",
                  "pass a term with its own table of operators"};
    }
    if (!children_left.empty()) {
      --children_left.back();
      text += ' ';
    }
    if (node.arity != 0 || (nodes.size() == 1 && needs_list(operators[node.symbol]))) {
      children_left.push_back(node.arity);
      text += '(';
    }
    text += detail::spelled_atom(operators[node.symbol]);
    for (; !children_left.empty() && children_left.back() == 0; children_left.pop_back())
      text += ')';
  }
  return text;
}

term_writer::term_writer(const host_egraph& graph, std::span<const egraph::row_id> chosen,
                         const name_table& operators)
    : graph_{&graph}, chosen_{chosen}, lengths_(chosen.size()) {
  for (std::uint32_t id = 0; id < operators.size(); ++id) {
    atoms_.push_back(detail::spelled_atom(operators[id]));
    needs_list_.push_back(needs_list(operators[id]));
  }
}

std::uint64_t term_writer::length(egraph::class_id root) {
  std::vector<term_visit> path{{root}};
  while (!path.empty()) {
    term_visit& top = path.back();
    const egraph::row_id node = node_of(top.id, path.size());
    const auto children = graph_->children_of(node);
    if (lengths_[top.id] == 0 && top.next_child < children.size()) {
      path.push_back({children[top.next_child++]});
      continue;
    }
    if (lengths_[top.id] == 0) {
      std::uint64_t sum = atoms_[graph_->operators[node]].size() + (children.empty() ? 0 : 2);
      for (const egraph::class_id child : children) {
        sum = std::min(sum + 1 + lengths_[child], most_counted);
      }
      lengths_[top.id] = sum;
    }
    path.pop_back();
  }
  return lengths_[root] + (is_wrapped_leaf(root) ? 2 : 0);
}

std::string term_writer::text(egraph::class_id root, std::uint64_t max_bytes) {
  const std::uint64_t bytes = length(root);
  if (bytes > max_bytes || bytes == most_counted) {
    throw error{errc::limit_exceeded, "class " + std::to_string(root),
                "as text, its term has more than " + std::to_string(max_bytes) + " bytes",
                "use the DAG, which holds each shared subterm once"};
  }
  if (is_wrapped_leaf(root)) return '(' + atoms_[graph_->operators[chosen_[root]]] + ')';
  std::string result;
  result.reserve(bytes);
  for (std::vector<term_visit> path{{root}}; !path.empty();) {
    term_visit& top = path.back();
    const auto children = graph_->children_of(chosen_[top.id]);
    if (top.next_child == 0) {
      if (!children.empty()) result += '(';
      result += atoms_[graph_->operators[chosen_[top.id]]];
    }
    if (top.next_child < children.size()) {
      result += ' ';
      path.push_back({children[top.next_child++]});
    } else {
      if (!children.empty()) result += ')';
      path.pop_back();
    }
  }
  return result;
}

/// Only a cycle makes a path with more classes than there are.
egraph::row_id term_writer::node_of(egraph::class_id id, std::size_t depth) const {
  if (id < chosen_.size() && depth <= chosen_.size() && chosen_[id] < graph_->nodes() &&
      graph_->operators[chosen_[id]] < atoms_.size()) {
    return chosen_[id];
  }
  throw error{errc::invalid_argument, "class " + std::to_string(id),
              "the chosen nodes give it no finite term of named operators",
              "pass a graph with its own extraction and its own table of operators"};
}

bool term_writer::is_wrapped_leaf(egraph::class_id root) const {
  const egraph::row_id node = chosen_[root];
  return graph_->children_of(node).empty() && needs_list_[graph_->operators[node]];
}

}  // namespace vyre::io
