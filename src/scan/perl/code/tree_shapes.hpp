// What a syntax tree's nodes match, as far as writing their code needs to know.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "regex/syntax_tree.hpp"

namespace vyre::scan::detail::perl {

/// One that all of a node's matches have.
using fixed_length = std::optional<std::uint64_t>;

struct node_shape {
  std::uint32_t first_node;  ///< Of its subtree.
  bool may_be_empty = true;
  fixed_length bytes = 0;
  fixed_length characters = 0;
  bool is_vacuous = false;  ///< Whether it has an empty match that passes no assertion.
};

class tree_shapes {
 public:
  tree_shapes(const regex::syntax_tree& tree, const regex::set_pool& sets);

  const node_shape& operator[](std::uint32_t node) const { return shapes_[node]; }

  /// Of a sequence or an alternation, in their order.
  [[nodiscard]] std::vector<std::uint32_t> children(std::uint32_t node, std::uint32_t count) const;

 private:
  std::vector<node_shape> shapes_;
};

}  // namespace vyre::scan::detail::perl
