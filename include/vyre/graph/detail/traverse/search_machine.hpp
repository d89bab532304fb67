// A breadth-first search as a machine for `run_phases`. It picks each level's way from the
// frontier's edges. One source serves plain searches, path queries and batches.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/traverse/pull.hpp>
#include <vyre/graph/detail/traverse/push.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::graph::detail {

enum class search_phase : std::uint8_t {
  reset,
  seed,
  claim,    ///< A sparse level, which leaves the next frontier in a queue.
  mark,     ///< A dense level that pushes.
  pull,     ///< A dense level that pulls.
  settle,   ///< After `claim`, for labels that it cannot settle itself.
  collect,  ///< After a dense level: settles, and leaves the next frontier as bits.
  done,
};

/// The scratch memory and the thresholds of a search.
template <class Policy>
struct search_plan {
  expansion<Policy::warp_degree> balancer;
  std::uint32_t* frontier_bits;
  std::uint32_t* queues;  ///< Two, for alternate levels.
  std::uint32_t queue_room;
  std::uint64_t queue_edges;  ///< A frontier with more is dense.
  const std::uint32_t* entered;
  float pull_ratio;  ///< 0 for never, and infinity for always.
};

template <class Space, class Labels, class Policy>
struct search_machine {
  using phase = search_phase;
  using balancer_type = expansion<Policy::warp_degree>;

  struct counters {
    std::uint64_t listed;
    std::uint64_t found_edges;
    std::uint64_t live;
    std::uint32_t found;
  };

  struct state {
    std::uint64_t listed;  ///< If not 0, this is the second half of a level: its long rows.
    std::uint64_t edges;   ///< Of the frontier; in a second half, of what the first half found.
    std::uint64_t unexplored;
    std::uint64_t live;
    std::uint64_t depth_sum;
    std::uint32_t reached;
    std::uint32_t size;   ///< As `edges`.
    std::uint32_t depth;  ///< Of the frontier that is being expanded, settled or collected.
    phase now;
    bool queued;
  };

  Space space;
  Labels labels;
  search_plan<Policy> plan;
  source_list sources;
  std::uint32_t max_depth;
  search_summary* summary;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const {
    state at{};
    at.unexplored = space.edges;
    return at;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    if (at.listed != 0) return balancer_type::items_in(at.listed) <= Policy::small_level;
    if (at.now == phase::settle) return at.size <= Policy::small_level;
    if (at.now == phase::seed) return sources.size() <= Policy::small_level;
    const bool few_words = words_for(space.vertices) <= Policy::small_level / 4;
    if (at.now == phase::claim)
      return at.edges + at.size <= Policy::small_level && (at.queued || few_words);
    return at.now == phase::collect && few_words;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::reset || at.now == phase::seed) {
      at.now = at.now == phase::reset ? phase::seed : phase::collect;
      return at;
    }
    if (at.now == phase::settle) {
      at.live = counted.live;
      return with_frontier(at);
    }
    at.size = counted.found + (at.listed != 0 ? at.size : 0);
    at.edges = counted.found_edges + (at.listed != 0 ? at.edges : 0);
    at.listed = counted.listed;
    if (at.listed != 0) return at;

    at.queued = at.now == phase::claim;
    if (at.now == phase::collect) {
      if constexpr (!Labels::visits_once) at.live = counted.live;
      return with_frontier(at);
    }
    ++at.depth;
    if (at.queued && Labels::visits_once) return with_frontier(at);
    at.now = at.queued ? phase::settle : phase::collect;
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t busy_warps(Context& /*ctx*/, const state& at,
                                            std::uint32_t warps) const {
    const bool claims = at.now == phase::claim && at.listed == 0;
    return claims ? frontier_of(at).template busy_warps<Context>(warps) : warps;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    if (at.now == phase::claim) {
      // A second half appends to what the first half found.
      std::uint32_t* const found = queue_of(at.depth + 1) + (at.listed != 0 ? at.size : 0);
      claim_job<Space, Labels> job{{space, labels}, {found, &counts->found}, at.depth + 1};
      push(ctx, workers, at, job, counts);
      relaxed::add_from_warp(ctx, &counts->found_edges, job.found_edges);
    } else if (at.now == phase::mark) {
      const mark_job<Space, Labels, Policy::unroll> job{{space, labels}};
      push(ctx, workers, at, job, counts);
    } else if (at.now == phase::pull) {
      if constexpr (!Space::is_product) {
        const pull_job<Space, Labels, balancer_type, Policy::unroll> job{space, labels, at.live};
        job.run(ctx, workers, plan.entered, plan.balancer, at.listed, &counts->listed);
      }
    } else if (at.now == phase::collect) {
      collect(ctx, workers, at.depth, counts);
    } else if (at.now == phase::settle) {
      if constexpr (!Labels::visits_once) settle(ctx, workers, at, counts);
    } else if (at.now == phase::seed) {
      seed(ctx, workers);
    } else {
      labels.reset(ctx, workers, space.vertices);
      if (workers.warp == 0 && ctx.lane() == 0) summary->first_bad_source = no_bad_source;
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void finish(Context& ctx, const state& at) const {
    if (ctx.global_thread() != 0) return;
    // A product's counts are of vertices. Those of nodes are added when its depths are projected.
    const state counts = Space::is_product ? state{} : at;
    summary->reached = counts.reached;
    summary->depth_sum = counts.depth_sum;
    summary->max_depth = counts.size == 0 && counts.depth != 0 ? counts.depth - 1 : counts.depth;
  }

 private:
  /// Counts a complete frontier, and chooses what to do with it.
  [[nodiscard]] VYRE_HOST_DEVICE state with_frontier(state at) const {
    if constexpr (Labels::visits_once) {
      at.reached += at.size;
      at.depth_sum += std::uint64_t{at.size} * at.depth;
      at.unexplored -= at.edges;
    }
    if (at.edges == 0 || at.depth == max_depth) {
      at.now = phase::done;
    } else if (at.edges <= plan.queue_edges) {
      at.now = phase::claim;
    } else {
      const bool pulls =
          static_cast<float>(at.edges) * plan.pull_ratio > static_cast<float>(at.unexplored);
      at.now = pulls ? phase::pull : phase::mark;
    }
    return at;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* queue_of(std::uint32_t depth) const {
    return plan.queues + (depth % 2 == 0 ? 0 : plan.queue_room);
  }

  [[nodiscard]] VYRE_HOST_DEVICE frontier_view frontier_of(const state& at) const {
    return {at.queued ? queue_of(at.depth) : nullptr, plan.frontier_bits, space.vertices, at.size,
            at.edges};
  }

  template <class Context>
  VYRE_HOST_DEVICE void seed(Context& ctx, warp_set workers) const {
    workers.for_each(ctx, sources.size(), [&](std::uint64_t index) {
      bool valid = sources[index] < space.nodes();
      const auto query = labels.query_of(index, valid);
      if (!valid) {
        relaxed::lower(ctx, &summary->first_bad_source, index);
      } else if (query) {
        space.for_each_start(sources[index],
                             [&](std::uint32_t vertex) { labels.give(ctx, vertex, query); });
      }
    });
  }

  template <class Context, class Job>
  VYRE_HOST_DEVICE void push(Context& ctx, warp_set workers, const state& at, Job& job,
                             counters* counts) const {
    if (at.listed != 0) return plan.balancer.expand_listed(ctx, workers, job, at.listed);
    frontier_of(at).for_each(ctx, workers, [&](std::uint32_t vertex) {
      plan.balancer.expand(ctx, job, vertex, &counts->listed);
    });
  }

  template <class Context>
  VYRE_HOST_DEVICE void collect(Context& ctx, warp_set workers, std::uint32_t depth,
                                counters* counts) const {
    std::uint32_t found = 0;
    typename Space::size_type found_edges = 0;
    std::uint64_t live = 0;
    for_each_member<Policy::unroll>(
        ctx, workers, words_for(space.vertices),
        [&](std::uint32_t index) {
          const std::uint32_t fresh = plan.frontier_bits[index] = labels.take_touched(index);
          found += Context::popcount(fresh);
          return fresh;
        },
        [&](std::uint32_t vertex) {
          // Without a branch around the load, several can be in flight.
          const auto degree = space.row(ctx, vertex == no_id ? 0 : vertex).size;
          found_edges += vertex == no_id ? 0 : degree;
          if (vertex != no_id) live |= labels.settle(ctx, vertex, depth);
        });
    relaxed::add_from_warp(ctx, &counts->found, found);
    relaxed::add_from_warp(ctx, &counts->found_edges, found_edges);
    note_live(ctx, live, counts);
  }

  template <class Context>
  VYRE_HOST_DEVICE void settle(Context& ctx, warp_set workers, const state& at,
                               counters* counts) const {
    std::uint64_t live = 0;
    workers.for_each(ctx, at.size, [&](std::uint64_t index) {
      const std::uint32_t vertex = queue_of(at.depth)[index];
      live |= labels.settle(ctx, vertex, at.depth);
      labels.release(ctx, vertex);
    });
    note_live(ctx, live, counts);
  }

  template <class Context>
  VYRE_HOST_DEVICE static void note_live(Context& ctx, std::uint64_t live, counters* counts) {
    if (Labels::visits_once) return;
    live = ctx.reduce_or(live);
    if (ctx.lane() == 0 && live != 0) relaxed::set_bits(ctx, &counts->live, live);
  }
};

}  // namespace vyre::graph::detail
