// The two jobs that follow a frontier's edges. A dense level only marks their targets, and waits
// for no atomic. A sparse one also claims each new target, and queues it for the next level.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/traverse/labels.hpp>
#include <vyre/graph/detail/traverse/spaces.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::graph::detail {

/// A frontier as a list, or else as bits.
struct frontier_view {
  const std::uint32_t* queue;
  const std::uint32_t* bits;
  std::uint32_t vertices;  ///< Bits from here on are ignored.
  std::uint32_t size;
  std::uint64_t edges;

  /// Calls `visit(vertex)` in whole warps, with `no_id` in the lanes left over.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each(Context& ctx, warp_set workers, Visit visit) const {
    if (queue == nullptr) {
      return for_each_member(
          ctx, workers, words_for(vertices),
          [&](std::uint32_t index) { return bits[index] & bits_in_use(index, vertices); }, visit);
    }
    workers.warp_for_each(ctx, size, share<Context>(workers.warps), [&](std::uint32_t index) {
      visit(index == no_id ? no_id : queue[index]);
    });
  }

  /// The warps that `for_each` gives any vertex, or more.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t busy_warps(std::uint32_t warps) const {
    return queue == nullptr ? warps : (size - 1) / share<Context>(warps) + 1;
  }

 private:
  /// About as few vertices as give a warp an edge for each lane, unless warps then run out.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE unsigned share(std::uint32_t warps) const {
    const auto log2 = [](auto value) {
      return static_cast<int>(8 * sizeof value - 1 - Context::countl_zero(value | 1U));
    };
    const int for_lanes = log2(Context::lanes) + log2(size) - log2(edges);
    const int for_warps = log2(size) - log2(warps) + 1;
    return 1U << min(max(max(for_lanes, for_warps), 0), log2(Context::lanes));
  }
};

/// A row of a space that remembers whose it is.
template <class Space>
struct row_cursor {
  typename Space::cursor place;
  std::uint32_t vertex;
};

template <class Context, class Space>
VYRE_HOST_DEVICE segment<row_cursor<Space>, typename Space::size_type> row_of(
    Context& ctx, const Space& space, std::uint32_t vertex) {
  const auto row = space.row(ctx, vertex);
  return {{row.cursor, vertex}, row.size};
}

template <class Space, class Labels>
struct push_job {
  struct item {
    typename Space::edge_type step;
    typename Labels::label queries{};
    typename Labels::word held = 0;
    typename Space::size_type degree = 0;
  };

  const Space& space;
  const Labels& labels;

  template <class Context>
  VYRE_HOST_DEVICE auto segment_of(Context& ctx, std::uint32_t vertex) const {
    return row_of(ctx, space, vertex);
  }

  template <class Context, class Rank>
  VYRE_HOST_DEVICE item load(Context& ctx, row_cursor<Space> from, Rank rank) const {
    return {space.load(ctx, from.place, rank), labels.offered_by(from.vertex)};
  }

  /// Leaves the queries that take the edge, and says whether there are any.
  template <class Context>
  VYRE_HOST_DEVICE bool narrow(Context& ctx, item& at) const {
    using label = typename Labels::label;
    at.queries = space.follows(at.step)
                     ? labels.through(ctx, space.allowed_kinds(at.step), at.queries)
                     : label{};
    return at.queries != label{};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool brings_news(const item& at) const {
    return (labels.as_marks(at.step.target, at.queries) & ~at.held) != 0;
  }
};

template <class Space, class Labels, unsigned Unroll>
struct mark_job : push_job<Space, Labels> {
  using item = typename push_job<Space, Labels>::item;
  static constexpr unsigned unroll = Unroll;

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (this->narrow(ctx, at)) at.held = relaxed::load(ctx, this->labels.marks_of(at.step.target));
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) const {
    if (this->brings_news(at)) this->labels.give(ctx, at.step.target, at.queries);
  }
};

template <class Space, class Labels>
struct claim_job : push_job<Space, Labels> {
  using item = typename push_job<Space, Labels>::item;

  append_queue<std::uint32_t> found;
  std::uint32_t depth;
  typename Space::size_type found_edges = 0;

  // A sparse level is a chain of latencies, so the degree is fetched before it is known to matter.
  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (!this->narrow(ctx, at)) return;
    const std::uint32_t target = at.step.target;
    at.held = relaxed::set_bits(ctx, this->labels.marks_of(target),
                                this->labels.as_marks(target, at.queries));
    at.degree = this->space.row(ctx, target).size;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) {
    const bool claimed = this->brings_news(at) && this->labels.claim(ctx, at.step.target, depth);
    if (claimed) found_edges += at.degree;
    found.push_if(ctx, claimed, at.step.target);
  }
};

}  // namespace vyre::graph::detail
