// A history as a forest over its nodes, with a tree for each class. The links are taken in the
// order of their times, so what a link needs of its nodes' children was shown by earlier links
// alone.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/egraph/explain.hpp>

namespace vyre::egraph::detail {

/// With neither a match nor an axiom, its nodes are congruent.
struct link {
  node_id from;
  node_id to;
  std::uint64_t time;  ///< The stage above the round of its closure.
  const std::uint32_t* match = nullptr;
  const axiom* given = nullptr;

  [[nodiscard]] bool is_congruence() const { return match == nullptr && given == nullptr; }
};

struct crossing {
  const link* over;
  bool is_backward;

  [[nodiscard]] node_id source() const { return is_backward ? over->to : over->from; }
  [[nodiscard]] node_id target() const { return is_backward ? over->from : over->to; }
};

/// Sets of nodes, each led by its oldest.
class node_sets {
 public:
  explicit node_sets(std::uint32_t nodes);

  node_id find(node_id node);
  /// Returns whether they were apart.
  bool unite(node_id one, node_id other);

 private:
  std::vector<node_id> parents_;
};

/// A class's tree is built when a path in it is first asked for.
class proof_forest {
 public:
  /// `past` must outlive it.
  explicit proof_forest(const host_history& past);

  [[nodiscard]] std::uint32_t nodes() const { return first_nodes_.back(); }
  [[nodiscard]] operator_id op(node_id node) const;
  [[nodiscard]] std::span<const node_id> children(node_id node) const;
  /// By its oldest node.
  node_id class_of(node_id node) { return classes_.find(node); }
  /// The oldest node that is congruent to this one.
  node_id oldest_like(node_id node);

  /// The two are in one class.
  std::vector<crossing> path(node_id from, node_id to);

 private:
  struct branch {
    const link* to_parent = nullptr;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] std::size_t stage_of(node_id node) const;
  template <class Visit>
  void for_each_link(Visit visit) const;
  void grow_tree(node_id root);
  void order_congruences(std::span<link> links);

  const host_history& past_;
  std::vector<node_id> first_nodes_;  ///< Of each stage, and then their number.
  node_sets classes_;
  node_sets joined_;                      ///< By the trees so far.
  node_sets congruent_;                   ///< Likewise.
  std::vector<link> links_;               ///< By class.
  std::vector<std::size_t> first_links_;  ///< For each node, those of the class that it leads.
  std::vector<branch> branches_;
  std::vector<bool> has_tree_;
};

}  // namespace vyre::egraph::detail
