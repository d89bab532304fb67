// Parents and shortest paths, worked out from finished depths, so that they do not depend on the
// order in which a search met the edges.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/traverse/push.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::graph::detail {

/// Expands every vertex, and lowers the parent of each target that is one level further.
template <class Space, unsigned Unroll>
struct parent_job {
  static constexpr unsigned unroll = Unroll;

  struct item {
    typename Space::edge_type step;
    std::uint32_t source = 0;
    std::uint32_t source_depth = 0;
    std::uint32_t target_depth = 0;
  };

  Space space;
  const std::uint32_t* depths;
  std::uint32_t max_depth;
  std::uint32_t* parents;

  template <class Context>
  VYRE_HOST_DEVICE auto segment_of(Context& ctx, std::uint32_t vertex) const {
    return depths[vertex] < max_depth ? row_of(ctx, space, vertex)
                                      : decltype(row_of(ctx, space, vertex)){};
  }

  template <class Context, class Rank>
  VYRE_HOST_DEVICE item load(Context& ctx, row_cursor<Space> from, Rank rank) const {
    return {space.load(ctx, from.place, rank), from.vertex, depths[from.vertex]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& at) const {
    if (space.follows(at.step)) at.target_depth = depths[at.step.target];
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) const {
    if (at.target_depth == at.source_depth + 1)
      relaxed::lower(ctx, parents + at.step.target, at.source);
  }
};

/// Follows the parents back from a vertex, in one thread. `from` and `to` are left as vertices.
template <class Space>
struct trace_hops {
  Space space;
  const std::uint32_t* parents;
  std::uint32_t vertex;
  span<hop> hops;

  VYRE_HOST_DEVICE void operator()(std::uint64_t /*only index*/) const {
    std::uint32_t to = vertex;
    for (std::uint64_t left = hops.size(); left > 0; --left) {
      const std::uint32_t from = parents[to];
      hops[left - 1] = {from, to, UINT64_MAX, space.leaves_backward(from)};
      to = from;
    }
  }
};

/// Expands each hop's vertex, to find the least mask among the edges that make the hop.
template <class Space>
struct hop_kinds_job {
  struct item {
    typename Space::edge_type step;
    std::uint32_t index = 0;
  };

  Space space;
  hop* hops;

  template <class Context>
  VYRE_HOST_DEVICE auto segment_of(Context& ctx, std::uint32_t index) const {
    auto row = row_of(ctx, space, hops[index].from);
    row.cursor.vertex = index;
    return row;
  }

  template <class Context, class Rank>
  VYRE_HOST_DEVICE item load(Context& ctx, row_cursor<Space> from, Rank rank) const {
    return {space.load(ctx, from.place, rank), from.vertex};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& /*at*/) const {}

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) const {
    if (space.follows(at.step) && at.step.target == hops[at.index].to)
      relaxed::lower(ctx, &hops[at.index].kinds, at.step.kinds);
  }
};

}  // namespace vyre::graph::detail
