// What a search moves through: a graph under a mask, or its product with a path automaton. A
// product's vertices and edges are worked out as they are met, and never stored.
#pragma once

#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/path_automaton.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/graph/view.hpp>
#include <vyre/parallel/expand.hpp>

namespace vyre::graph::detail {

/// An edge as a lane holds it. One with no kinds is never followed, so it also stands for none.
template <class Layout>
struct edge {
  using kinds_type = std::common_type_t<typename Layout::kinds_type, std::uint32_t>;

  std::uint32_t target = 0;
  kinds_type kinds = 0;
};

template <class Layout>
class edge_rows {
 public:
  using offset_type = typename Layout::offset_type;

  explicit edge_rows(const adjacency<Layout>& rows)
      : offsets_{rows.offsets.data()},
        targets_{rows.targets.data()},
        kinds_{rows.kinds.empty() ? nullptr : rows.kinds.data()} {}

  template <class Context>
  VYRE_HOST_DEVICE segment<offset_type, offset_type> row(Context& ctx, node_id node) const {
    const offset_type first = ctx.load_readonly(offsets_ + node);
    return {first, ctx.load_readonly(offsets_ + node + 1) - first};
  }

  template <class Context>
  VYRE_HOST_DEVICE edge<Layout> load(Context& ctx, offset_type index) const {
    edge<Layout> loaded{ctx.load_readonly(targets_ + index), 1};
    if (kinds_ != nullptr) loaded.kinds = ctx.load_readonly(kinds_ + index);
    return loaded;
  }

 private:
  const offset_type* offsets_;
  const node_id* targets_;
  const typename Layout::kinds_type* kinds_;
};

template <class Layout>
struct graph_space {
  using cursor = typename Layout::offset_type;
  using size_type = typename Layout::offset_type;
  using edge_type = edge<Layout>;

  static constexpr bool is_product = false;

  graph_space(const graph_view<Layout>& graph, std::uint64_t kinds, direction way)
      : out{way == direction::forward ? graph.forward : graph.reverse},
        in{way == direction::forward ? graph.reverse : graph.forward},
        allowed{static_cast<typename edge_type::kinds_type>(kinds)},
        vertices{graph.nodes()},
        edges{graph.edges()},
        backward{way == direction::backward} {}

  edge_rows<Layout> out;
  edge_rows<Layout> in;
  typename edge_type::kinds_type allowed;
  std::uint32_t vertices;
  std::uint64_t edges;
  bool backward;

  [[nodiscard]] VYRE_HOST_DEVICE node_id nodes() const { return vertices; }
  [[nodiscard]] VYRE_HOST_DEVICE node_id node_of(std::uint32_t vertex) const { return vertex; }
  /// The vertex whose depth is the node's.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t vertex_of(node_id node) const { return node; }
  [[nodiscard]] VYRE_HOST_DEVICE bool leaves_backward(std::uint32_t /*vertex*/) const {
    return backward;
  }
  [[nodiscard]] VYRE_HOST_DEVICE auto allowed_kinds(edge_type step) const {
    return step.kinds & allowed;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool follows(edge_type step) const {
    return allowed_kinds(step) != 0;
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_start(node_id source, Visit visit) const {
    visit(source);
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<cursor, size_type> row(Context& ctx, std::uint32_t vertex) const {
    return out.row(ctx, vertex);
  }

  template <class Context>
  VYRE_HOST_DEVICE edge_type load(Context& ctx, cursor first, size_type rank) const {
    return out.load(ctx, first + rank);
  }
};

/// Vertex `node * positions + position`. Its row has an item for each pair of an edge and a
/// follower.
template <class Layout>
struct product_space {
  struct cursor {
    typename Layout::offset_type first;
    std::uint32_t position;
  };
  using size_type = std::uint64_t;
  using edge_type = edge<Layout>;
  static constexpr bool is_product = true;

  edge_rows<Layout> forward;
  edge_rows<Layout> reverse;
  span<const path_position> positions;
  const std::uint32_t* followers;
  span<const std::uint32_t> initial;
  std::uint32_t vertices;
  std::uint64_t edges;

  [[nodiscard]] VYRE_HOST_DEVICE node_id nodes() const { return node_of(vertices); }
  [[nodiscard]] VYRE_HOST_DEVICE node_id node_of(std::uint32_t vertex) const {
    return vertex / stride();
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t vertex_of(node_id node) const {
    return node * stride();
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool leaves_backward(std::uint32_t vertex) const {
    return positions[vertex % stride()].inverse;
  }
  [[nodiscard]] VYRE_HOST_DEVICE auto allowed_kinds(edge_type step) const {
    return step.target != no_node ? step.kinds : 0;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool follows(edge_type step) const {
    return allowed_kinds(step) != 0;
  }

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_start(node_id source, Visit visit) const {
    for (const std::uint32_t position : initial) visit(vertex_of(source) + position);
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<cursor, size_type> row(Context& ctx, std::uint32_t vertex) const {
    const std::uint32_t position = vertex % stride();
    const path_position at = positions[position];
    const auto of_node = rows_of(at).row(ctx, node_of(vertex));
    return {{of_node.cursor, position}, std::uint64_t{of_node.size} * at.followers};
  }

  template <class Context, class Rank>
  VYRE_HOST_DEVICE edge_type load(Context& ctx, cursor from, Rank rank) const {
    const path_position at = positions[from.position];
    const edge_type step = rows_of(at).load(
        ctx, from.first + static_cast<typename Layout::offset_type>(rank / at.followers));
    const std::uint32_t follower = followers[at.first_follower + rank % at.followers];
    return {(step.kinds & at.kinds) != 0 ? vertex_of(step.target) + follower : no_node, step.kinds};
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t stride() const {
    return static_cast<std::uint32_t>(positions.size());
  }
  [[nodiscard]] VYRE_HOST_DEVICE edge_rows<Layout> rows_of(path_position at) const {
    return at.inverse ? reverse : forward;
  }
};

}  // namespace vyre::graph::detail
