// A path query's automaton on the device, and the way back from its product's depths to nodes'.
#pragma once

#include <cstdint>
#include <string>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/graph/detail/path_automaton.hpp>
#include <vyre/graph/detail/traverse/plan_cache.hpp>
#include <vyre/graph/detail/traverse/spaces.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::graph::detail {

class resident_automaton {
 public:
  template <class Backend>
  resident_automaton(const Backend& backend, const path_automaton& automaton)
      : positions_{to_device(backend, automaton.positions)},
        followers_{to_device(backend, automaton.followers)},
        initial_{to_device(backend, automaton.initial)} {
    for (const path_position& position : automaton.positions) {
      transitions_ += position.followers;
      inverse_ = inverse_ || position.inverse;
    }
  }

  template <class Layout>
  [[nodiscard]] product_space<Layout> times(const graph_view<Layout>& graph) const {
    if (inverse_ && graph.nodes() != 0 && !graph.has_reverse()) throw_needs_reverse("path");
    const std::uint64_t vertices = std::uint64_t{graph.nodes()} * positions_.size();
    if (vertices >= no_node) {
      throw error{
          errc::limit_exceeded, "path",
          std::to_string(positions_.size()) + " positions on " + std::to_string(graph.nodes()) +
              " nodes make 2^32 - 1 states or more",
          "split the expression, and start each part from the nodes that the last one reached"};
    }
    return {edge_rows<Layout>{graph.forward},
            edge_rows<Layout>{graph.reverse},
            positions_,
            followers_.data(),
            initial_,
            static_cast<std::uint32_t>(vertices),
            checked_mul(graph.edges(), transitions_, "path")};
  }

 private:
  buffer<path_position> positions_;
  buffer<std::uint32_t> followers_;
  buffer<std::uint32_t> initial_;
  std::uint64_t transitions_ = 0;
  bool inverse_ = false;
};

/// Keeps the depths of the accepting vertices, and counts them into a summary.
struct project_depths {
  const std::uint32_t* of_vertices;
  std::uint32_t positions;
  span<std::uint32_t> of_nodes;
  search_summary* summary;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    search_summary own;
    stride_over(ctx, of_nodes.size(), [&](std::uint64_t node) {
      const std::uint32_t depth = of_nodes[node] = of_vertices[node * positions];
      if (depth == unreached) return;
      ++own.reached;
      own.depth_sum += depth;
      own.max_depth = max(own.max_depth, depth);
    });
    relaxed::add_from_warp(ctx, &summary->reached, own.reached);
    relaxed::add_from_warp(ctx, &summary->depth_sum, own.depth_sum);
    const std::uint32_t deepest = ctx.reduce_max(own.max_depth);
    if (ctx.lane() == 0 && deepest != 0) relaxed::raise(ctx, &summary->max_depth, deepest);
  }
};

}  // namespace vyre::graph::detail
