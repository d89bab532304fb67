// One frontier step as a machine for `run_phases`: it measures the frontier on the device, and
// there chooses how to expand it.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/graph/detail/traverse/labels.hpp>
#include <vyre/graph/detail/traverse/pull.hpp>
#include <vyre/graph/detail/traverse/push.hpp>
#include <vyre/graph/options.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::graph::detail {

/// The bounds by which a step picks its mode.
struct step_thresholds {
  mode forced;
  std::uint64_t pull_edges;  ///< A frontier with more pulls.
  std::uint32_t queue_room;  ///< One with more nodes is dense.
  mode queue_mode;

  [[nodiscard]] VYRE_HOST_DEVICE mode choose(std::uint32_t size, std::uint64_t edges) const {
    if (forced != mode::automatic) return forced;
    if (edges > pull_edges) return mode::dense_pull;
    return size <= queue_room ? queue_mode : mode::dense_push;
  }
};

template <class Layout, class Policy>
struct step_machine {
  using space_type = graph_space<Layout>;
  using balancer_type = expansion<Policy::warp_degree>;
  enum class phase : std::uint8_t { clear, measure, append, sum, distribute, push, pull, done };

  struct counters {
    std::uint64_t listed;
    std::uint64_t edges;
    std::uint32_t size;
  };

  struct state {
    std::uint64_t listed;  ///< If not 0, this is the second half of `push` or `pull`.
    std::uint64_t edges;
    std::uint32_t size;
    phase now;
    bool queued;
  };

  space_type space;
  std::uint32_t* frontier;  ///< Only written from `pinned`.
  std::uint32_t* targets;
  step_thresholds thresholds;
  balancer_type balancer;
  std::uint32_t* queue;
  const std::uint32_t* entered;
  std::uint64_t* block_sums;
  /// If not null, pinned memory that holds the frontier at first, and the targets at last.
  std::uint32_t* pinned;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    if (words_for(space.vertices) > Policy::small_level) return false;
    if (at.now == phase::push) return at.edges + at.size <= Policy::small_level;
    return at.now <= phase::append;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    at.listed = counted.listed;
    if (at.now == phase::measure) {
      const mode chosen = thresholds.choose(counted.size, counted.edges);
      at.size = counted.size;
      at.edges = counted.edges;
      at.queued = chosen == mode::queue_by_atomics || chosen == mode::queue_by_scan;
      at.now = counted.edges == 0 ? phase::done : first_phase_of(chosen);
    } else if (at.now == phase::clear) {
      at.now = phase::measure;
    } else if (at.now == phase::sum) {
      at.now = phase::distribute;
    } else if (at.now == phase::append || at.now == phase::distribute) {
      at.now = phase::push;
    } else if (at.listed == 0) {
      at.now = phase::done;
    }
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    const frontier_view members{at.now == phase::push && at.queued ? queue : nullptr, frontier,
                                space.vertices, at.size, at.edges};
    const bit_labels labels{targets, frontier, nullptr};
    if (at.now == phase::clear) {
      workers.for_each(ctx, words_for(space.vertices), [&](std::uint64_t index) {
        targets[index] = 0;
        if (pinned != nullptr) frontier[index] = pinned[index];
      });
    } else if (at.now == phase::measure) {
      measure(ctx, workers, counts);
    } else if (at.now == phase::append) {
      const append_queue<std::uint32_t> list{queue, &counts->size};
      members.for_each(ctx, workers,
                       [&](std::uint32_t node) { list.push_if(ctx, node != no_id, node); });
    } else if (at.now == phase::push) {
      const mark_job<space_type, bit_labels, Policy::unroll> job{{space, labels}};
      if (at.listed != 0) return balancer.expand_listed(ctx, workers, job, at.listed);
      members.for_each(ctx, workers, [&](std::uint32_t node) {
        balancer.expand(ctx, job, node, &counts->listed);
      });
    } else if (at.now == phase::pull) {
      const pull_job<space_type, bit_labels, balancer_type, Policy::unroll> job{space, labels, 1};
      job.run(ctx, workers, entered, balancer, at.listed, &counts->listed);
    } else {
      scan_into_queue(ctx, at.now);
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE void finish(Context& ctx, const state& /*at*/) const {
    if (pinned == nullptr) return;
    stride_over(ctx, words_for(space.vertices),
                [&](std::uint64_t index) { pinned[index] = targets[index]; });
  }

 private:
  VYRE_HOST_DEVICE static phase first_phase_of(mode chosen) {
    if (chosen == mode::queue_by_atomics) return phase::append;
    if (chosen == mode::queue_by_scan) return phase::sum;
    return chosen == mode::dense_pull ? phase::pull : phase::push;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t word_at(std::uint64_t index) const {
    return frontier[index] & bits_in_use(static_cast<std::uint32_t>(index), space.vertices);
  }

  template <class Context>
  VYRE_HOST_DEVICE void measure(Context& ctx, warp_set workers, counters* counts) const {
    std::uint32_t size = 0;
    typename Layout::offset_type edges = 0;
    for_each_member<Policy::unroll>(
        ctx, workers, words_for(space.vertices),
        [&](std::uint32_t index) { return word_at(index); },
        [&](std::uint32_t node) {
          const auto degree = space.row(ctx, node == no_id ? 0 : node).size;
          size += node == no_id ? 0 : 1;
          edges += node == no_id ? 0 : degree;
        });
    relaxed::add_from_warp(ctx, &counts->size, size);
    relaxed::add_from_warp(ctx, &counts->edges, edges);
  }

  template <class Context>
  VYRE_HOST_DEVICE void scan_into_queue(Context& ctx, phase half) const {
    const prefix_sum sum{words_for(space.vertices), block_sums};
    const auto members_of = [&](std::uint64_t index) { return Context::popcount(word_at(index)); };
    if (half == phase::sum) return sum.reduce(ctx, members_of);
    sum.distribute(ctx, members_of, [&](std::uint64_t index, std::uint64_t place) {
      for (std::uint32_t bits = word_at(index); bits != 0; bits &= bits - 1) {
        queue[place++] =
            static_cast<std::uint32_t>(index) * bits_in_word + Context::countr_zero(bits);
      }
    });
  }
};

}  // namespace vyre::graph::detail
