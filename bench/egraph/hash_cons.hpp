// The baseline of closure, on one core.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <vyre/core/detail/mix_bits.hpp>

#include "egraph/closures.hpp"

namespace vyre::bench::egraphs {

/// Each node's new class, by one pass with an open-addressed table. That is all that these inputs
/// need, given their order; it builds no e-graph.
inline std::vector<class_id> hash_cons(const closure_work& work) {
  struct entry {
    egraph::operator_id op;
    class_id left;
    class_id right;
    class_id id = egraph::none;
  };
  const io::host_egraph& graph = work.graph;
  std::vector<entry> table(std::bit_ceil(std::uint64_t{graph.nodes()} + 1));
  std::vector<class_id> ids(graph.nodes(), egraph::none);
  for (const auto [earlier, later] : work.unions) ids[later] = earlier;
  class_id classes = 0;
  for (std::uint32_t node = 0; node < graph.nodes(); ++node) {
    if (ids[node] != egraph::none) {
      ids[node] = ids[ids[node]];
      continue;
    }
    const auto children = graph.children_of(node);
    const egraph::operator_id op = graph.operators[node];
    const class_id left = children.empty() ? egraph::none : ids[children[0]];
    const class_id right = children.size() < 2 ? egraph::none : ids[children[1]];
    std::uint64_t slot =
        vyre::detail::mix_bits(vyre::detail::mix_bits(op) + (std::uint64_t{left} << 32U | right));
    for (; ids[node] == egraph::none; ++slot) {
      entry& at = table[slot & (table.size() - 1)];
      if (at.id == egraph::none) at = {op, left, right, classes++};
      if (at.op == op && at.left == left && at.right == right) ids[node] = at.id;
    }
  }
  return ids;
}

}  // namespace vyre::bench::egraphs
