// Rounds over a queue of classes, as a machine for `run_phases`: a round visits the items of each
// queued class, and those queue the classes of the next.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/use_index.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

struct queue_size {
  std::uint32_t classes;
  std::uint32_t items;
};

struct round_counters {
  std::uint64_t listed;
  queue_size queued;
};

/// One thread's end of the next round's queue.
struct round_output {
  std::uint32_t round;
  append_queue<class_id> queue;
  std::uint32_t items = 0;

  /// A warp collective.
  template <class Context>
  VYRE_HOST_DEVICE void push_if(Context& ctx, bool wanted, class_id id, std::uint32_t its_items) {
    queue.push_if(ctx, wanted, id);
    items += wanted ? its_items : 0;
  }
};

/// A class is queued at most once in a round. Round 0 is idle, and round 1 visits the seeds.
template <class Policy>
struct worklist {
  using balancer_type = expansion<Policy::warp_uses>;
  using counters = round_counters;

  struct state {
    std::uint64_t listed;  ///< If not 0, this is the second half of the round.
    queue_size now;
    queue_size coming;
    std::uint32_t round;
  };

  class_id* queues;  ///< Two, which take turns.
  std::uint32_t classes;
  balancer_type balancer;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {}; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_last(const state& at) const {
    return at.round > 1 && at.now.classes == 0;
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    return at.now.classes != 0 && at.now.classes <= Policy::small_round &&
           at.now.items <= Policy::small_round;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t busy_warps(Context& /*ctx*/, const state& at,
                                            std::uint32_t warps) const {
    return at.round > 1 && at.listed == 0 ? at.now.classes : warps;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(const state& at, const counters& counted) const {
    const queue_size coming{at.coming.classes + counted.queued.classes,
                            at.coming.items + counted.queued.items};
    if (counted.listed != 0) return {counted.listed, at.now, coming, at.round};
    return {0, coming, {}, at.round + 1};
  }

  [[nodiscard]] VYRE_HOST_DEVICE class_id* queue_of(std::uint32_t round) const {
    return queues + std::uint64_t{round % 2} * classes;
  }

  [[nodiscard]] VYRE_HOST_DEVICE round_output output(const state& at, counters* counts) const {
    return {at.round, {queue_of(at.round + 1) + at.coming.classes, &counts->queued.classes}};
  }

  /// `job` is one for `expansion` that also has `seeds()`, the item `seed(index)`, and `out`.
  template <class Context, class Job>
  VYRE_HOST_DEVICE void visit(Context& ctx, warp_set workers, const state& at, counters* counts,
                              Job& job) const {
    if (at.round == 1) {
      workers.warp_for_each(ctx, job.seeds(), Context::lanes, [&](std::uint32_t index) {
        job.take(ctx, index == no_id ? typename Job::item{} : job.seed(index));
      });
    } else if (at.listed != 0) {
      balancer.expand_listed(ctx, workers, job, at.listed);
    } else {
      const class_id* const queue = queue_of(at.round);
      workers.warp_for_each(ctx, at.now.classes, workers.even_share<Context>(at.now.classes),
                            [&](std::uint32_t index) {
                              balancer.expand(ctx, job, index == no_id ? no_id : queue[index],
                                              &counts->listed);
                            });
    }
    relaxed::add_from_warp(ctx, &counts->queued.items, job.out.items);
  }
};

/// Runs a job, which is made of `Job::tables` and a `round_output`, until it queues nothing.
template <class Policy, class Job>
struct worklist_machine : worklist<Policy> {
  typename Job::tables tables;

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers,
                            const typename worklist<Policy>::state& at,
                            round_counters* counts) const {
    Job job{tables, this->output(at, counts)};
    this->visit(ctx, workers, at, counts, job);
  }
};

}  // namespace vyre::egraph::detail
