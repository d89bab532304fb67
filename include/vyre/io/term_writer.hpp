// An extracted term as text that `parse_terms` reads back. Text is a tree, which can be
// exponentially larger than the DAG, so its length is known before any of it is made.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/atoms.hpp>
#include <vyre/io/host_egraph.hpp>
#include <vyre/io/name_table.hpp>

namespace vyre::io {

class term_writer {
 public:
  static constexpr std::uint64_t default_max_bytes = std::uint64_t{256} << 20U;

  /// `chosen` has a node of `graph` for each class, or `egraph::none`. Both must outlive this.
  term_writer(const host_egraph& graph, std::span<const egraph::row_id> chosen,
              const name_table& operators)
      : graph_{&graph}, chosen_{chosen}, lengths_(chosen.size()) {
    for (std::uint32_t id = 0; id < operators.size(); ++id) {
      atoms_.push_back(detail::spelled_atom(operators[id]));
      needs_list_.push_back(detail::needs_list(operators[id]));
    }
  }

  /// The bytes of `text(root)`, or 2^62 if there are more. Each class is measured once. Throws
  /// errc::invalid_argument if a class below `root` has no chosen node, or is its own descendant.
  [[nodiscard]] std::uint64_t length(egraph::class_id root) {
    std::vector<visit> path{{root}};
    while (!path.empty()) {
      visit& top = path.back();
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

  /// Throws errc::limit_exceeded if it would be longer than `max_bytes`.
  [[nodiscard]] std::string text(egraph::class_id root,
                                 std::uint64_t max_bytes = default_max_bytes) {
    const std::uint64_t bytes = length(root);
    if (bytes > max_bytes || bytes == most_counted) {
      throw error{errc::limit_exceeded, "class " + std::to_string(root),
                  "as text, its term has more than " + std::to_string(max_bytes) + " bytes",
                  "use the DAG, which holds each shared subterm once"};
    }
    if (is_wrapped_leaf(root)) return '(' + atoms_[graph_->operators[chosen_[root]]] + ')';
    std::string result;
    result.reserve(bytes);
    for (std::vector<visit> path{{root}}; !path.empty();) {
      visit& top = path.back();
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

 private:
  static constexpr std::uint64_t most_counted = std::uint64_t{1} << 62U;

  struct visit {
    egraph::class_id id;
    std::uint32_t next_child = 0;
  };

  /// Only a cycle makes a path with more classes than there are.
  [[nodiscard]] egraph::row_id node_of(egraph::class_id id, std::size_t depth) const {
    if (id < chosen_.size() && depth <= chosen_.size() && chosen_[id] < graph_->nodes() &&
        graph_->operators[chosen_[id]] < atoms_.size()) {
      return chosen_[id];
    }
    throw error{errc::invalid_argument, "class " + std::to_string(id),
                "the chosen nodes give it no finite term of named operators",
                "pass a graph with its own extraction and its own table of operators"};
  }

  [[nodiscard]] bool is_wrapped_leaf(egraph::class_id root) const {
    const egraph::row_id node = chosen_[root];
    return graph_->children_of(node).empty() && needs_list_[graph_->operators[node]];
  }

  const host_egraph* graph_;
  std::span<const egraph::row_id> chosen_;
  std::vector<std::uint64_t> lengths_;  // 0 until measured.
  std::vector<std::string> atoms_;
  std::vector<bool> needs_list_;
};

}  // namespace vyre::io
