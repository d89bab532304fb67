// A dense level from the other side: each vertex that lacks something looks along its incoming
// edges for a settled neighbour that has it, and stops as soon as it lacks nothing.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/traverse/push.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>

namespace vyre::graph::detail {

/// `run` looks at the first `Expansion::longest` edges of each row, and lists the rows that are
/// still open. As a job of the expansion, this finishes those.
template <class Space, class Labels, class Expansion, unsigned Unroll>
struct pull_job {
  using label = typename Labels::label;
  static constexpr unsigned unroll = Unroll;

  struct item {
    typename Space::edge_type step;
    std::uint32_t vertex = 0;
    typename Labels::word held = 0;
  };

  const Space& space;
  const Labels& labels;
  std::uint64_t live;  ///< The queries that have a frontier.

  /// `entered` has the vertices with an incoming edge. `pending` is what a first half listed, or 0.
  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const std::uint32_t* entered,
                            const Expansion& balancer, std::uint64_t pending,
                            std::uint64_t* listed) const {
    if (pending != 0) return balancer.expand_listed(ctx, workers, *this, pending);
    for_each_member(
        ctx, workers, words_for(space.vertices),
        [&](std::uint32_t index) {
          return ctx.load_readonly(entered + index) & labels.incomplete(index);
        },
        [&](std::uint32_t vertex) {
          balancer.postpone(ctx, vertex, pull_row(ctx, vertex), listed);
        });
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<row_cursor<Space>, typename Space::size_type> segment_of(
      Context& ctx, std::uint32_t vertex) const {
    const auto row = space.in.row(ctx, vertex);
    const auto held = relaxed::load(ctx, labels.marks_of(vertex));
    const bool open = (labels.as_marks(vertex, labels.lacking(vertex, live)) & ~held) != 0;
    return {{row.cursor + Expansion::longest, vertex}, open ? row.size - Expansion::longest : 0};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& ctx, row_cursor<Space> from,
                             typename Space::size_type rank) const {
    return {space.in.load(ctx, from.place + rank), from.vertex};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& at) const {
    if (space.follows(at.step)) at.held = labels.settled_of(at.step.target);
  }

  // The items of a listed row all have one vertex, and lane 0 has one if any lane does.
  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) const {
    const auto brought =
        static_cast<label>(ctx.reduce_or(static_cast<typename Labels::word>(brought_by(ctx, at))));
    if (ctx.lane() != 0 || brought == label{}) return;
    const auto gained = static_cast<label>(brought & labels.lacking(at.vertex, live));
    if (gained != label{}) labels.give(ctx, at.vertex, gained);
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE label brought_by(Context& ctx, const item& at) const {
    return labels.through(ctx, space.allowed_kinds(at.step),
                          labels.as_label(at.step.target, at.held));
  }

  /// A warp collective. The open rows take equal bites, which grow as the rows drop out. Returns
  /// the edges that this lane's row has left, if it is still open.
  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t pull_row(Context& ctx, std::uint32_t vertex) const {
    const label lacking = vertex == no_id ? label{} : labels.lacking(vertex, live);
    auto row = lacking == label{} ? decltype(space.in.row(ctx, 0)){} : space.in.row(ctx, vertex);
    label gained{};
    for (std::uint32_t taken = 0; taken < Expansion::longest;) {
      const unsigned open = Context::popcount(ctx.ballot(row.size != 0));
      if (open == 0) break;
      const std::uint32_t bite =
          min(max(Unroll * Context::lanes / open, taken), Expansion::longest - taken);
      const auto own = static_cast<std::uint32_t>(min<typename Space::size_type>(row.size, bite));
      gained = static_cast<label>(gained | (gather(ctx, row.cursor, own) & lacking));
      row = {row.cursor + own, gained == lacking ? 0 : row.size - own};
      taken += bite;
    }
    labels.give_from_warp(ctx, vertex, gained);
    return row.size;
  }

  /// A warp collective: what the `count` edges from `first` on bring to this lane.
  template <class Context>
  VYRE_HOST_DEVICE label gather(Context& ctx, typename Space::cursor first,
                                std::uint32_t count) const {
    const warp_segments bites{ctx, count};
    label brought{};
    for (std::uint32_t row = 0; row < bites.total(); row += Unroll * Context::lanes) {
      segment_item places[Unroll]{};
      item items[Unroll];
      VYRE_UNROLL
      for (unsigned i = 0; i < Unroll; ++i) {
        if (row + i * Context::lanes >= bites.total()) break;
        places[i] = bites.item_of(ctx, row + i * Context::lanes);
        const auto index = ctx.shuffle(first, places[i].owner) + places[i].rank;
        if (places[i].exists) items[i].step = space.in.load(ctx, index);
      }
      VYRE_UNROLL
      for (item& at : items) test(ctx, at);
      VYRE_UNROLL
      for (unsigned i = 0; i < Unroll; ++i) {
        if (row + i * Context::lanes >= bites.total()) break;
        brought = static_cast<label>(brought | bites.unite(ctx, row + i * Context::lanes, places[i],
                                                           brought_by(ctx, items[i])));
      }
    }
    return brought;
  }
};

}  // namespace vyre::graph::detail
