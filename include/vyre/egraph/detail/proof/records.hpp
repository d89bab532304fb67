// What a history holds. Every row that an e-graph ever had is a *node*, numbered for good in the
// order of birth. Each closure adds a stage: its new nodes, and the links that merged classes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph {

/// Why two terms are equal.
enum class reason : std::uint32_t {
  rewrite,
  fold,
  analysis,  ///< Its `modify` united them.
  given,     ///< The caller did.
};

namespace detail {

using node_id = std::uint32_t;

/// A link that is not a rewrite's.
struct axiom {
  reason why;
  node_id from;
  node_id to;
  node_id operands[2];  ///< For a fold, the leaves of the constants of `from`'s children.
};

/// `node` was dropped in this round of a closure, as congruent to `keeper`. Threads race to be the
/// keeper, but which nodes are congruent after each round does not depend on that.
struct duplicate {
  node_id node;
  node_id keeper;
  std::uint32_t round;
};

struct stage_links {
  /// Records in any order: a rewrite's index in the history, and then a node for each place of its
  /// left side and of its right. A variable has the oldest node of its class.
  std::vector<buffer<std::uint32_t>> rewrites{};
  buffer<axiom> axioms{};
};

struct stage {
  buffer<packed_row> nodes;  ///< Their children are the oldest nodes of those classes.
  buffer<node_id> children;
  stage_links links;
  buffer<duplicate> duplicates;
};

/// How far a history had come at some image, and which nodes the image has.
struct ancestry {
  buffer<node_id> of_rows;
  buffer<node_id> of_classes;  ///< The oldest.
  std::uint32_t children = 0;  ///< Of the image.
  std::uint32_t nodes = 0;
  std::size_t stages = 0;
};

/// Stages past those of `present` are of work that was given up, and the next one replaces them.
struct history_records {
  std::vector<stage> stages;
  std::vector<rewrite> rewrites;
  ancestry present;
  bool has_constants = false;
};

}  // namespace detail
}  // namespace vyre::egraph
