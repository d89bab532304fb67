// E-graphs to close.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/egraph/close.hpp>
#include <vyre/io/host_egraph.hpp>

namespace vyre::bench::egraphs {

using egraph::class_id;

inline void add_node(io::host_egraph& graph, class_id owner, egraph::operator_id op,
                     std::initializer_list<class_id> children = {}) {
  graph.classes.push_back(owner);
  graph.operators.push_back(op);
  graph.children.insert(graph.children.end(), children);
  graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
  graph.class_count = vyre::detail::max(graph.class_count, owner + 1);
}

/// Node n is alone in class n, after its at most two children. Unions join a leaf to an earlier
/// one.
struct closure_work {
  io::host_egraph graph;
  std::vector<egraph::class_pair> unions;

  void add(egraph::operator_id op, std::initializer_list<class_id> children = {}) {
    add_node(graph, graph.class_count, op, children);
  }
};

/// Two copies of a DAG in which a node has two random children in the layer below.
inline closure_work twin_dags(std::uint32_t layers, std::uint32_t width) {
  closure_work work;
  for (std::uint32_t copy = 0; copy < 2; ++copy) {
    const class_id base = work.graph.class_count;
    for (std::uint32_t leaf = 0; leaf < width; ++leaf) work.add(1 + copy * width + leaf);
    for (std::uint32_t node = 0; node < layers * width; ++node) {
      const std::uint64_t bits = vyre::detail::mix_bits(node + 1);
      const class_id below = base + node / width * width;
      work.add(0, {below + static_cast<std::uint32_t>(bits) % width,
                   below + static_cast<std::uint32_t>(bits >> 32U) % width});
    }
  }
  for (class_id leaf = 0; leaf < width; ++leaf)
    work.unions.push_back({leaf, (layers + 1) * width + leaf});
  return work;
}

inline closure_work identical_rows(std::uint32_t rows) {
  closure_work work;
  work.add(0);
  while (work.graph.class_count <= rows) work.add(1, {0, 0});
  return work;
}

}  // namespace vyre::bench::egraphs
