// The kernels of a stage: each chain copies its leader and anneals, and then a knockout of
// crossovers leaves one DAG for each group, which is the next leader.
//
// A chain is one thread with a warp to itself. Chains would diverge at once in a shared warp, and
// this way each has a good part of a multiprocessor's cache.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/annealing/chain.hpp>
#include <vyre/egraph/detail/annealing/crossover.hpp>
#include <vyre/egraph/detail/annealing/moves.hpp>
#include <vyre/egraph/detail/annealing/random_stream.hpp>

namespace vyre::egraph::detail::annealing {

struct copy_leaders {
  population all;
  const chain_task* tasks;
  const class_state* leaders;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint32_t classes = all.problem.class_count;
    all.states[index] = leaders[all.offset_of(tasks[index / classes].leader) + index % classes];
    all.marks[index] = 0;
  }
};

struct anneal_chains {
  static constexpr unsigned min_resident_blocks = 1;  // Or else registers are spilled.
  /// The steps are divided among levels, each cooler than the last. The last two are frozen.
  static constexpr std::uint64_t levels = 16;

  population all;
  const chain_task* tasks;
  const class_id* windows;
  std::uint32_t chains;
  std::uint64_t steps;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (ctx.thread() != 0) return;
    for (std::uint64_t slot = ctx.block(); slot < chains; slot += ctx.blocks()) {
      const chain_task task = tasks[slot];
      chain dag{all, {task.cost, 0, static_cast<std::uint32_t>(slot), 0}, ctx.block()};
      for (std::uint32_t at = task.first_class; at != task.end_class; ++at) dag.enlist(windows[at]);
      anneal(dag, task);
      all.summaries[slot] = dag.summary();
    }
  }

 private:
  VYRE_HOST_DEVICE void anneal(chain& dag, const chain_task& task) const {
    random_stream random{task.seed};
    const std::uint64_t level_steps = steps / levels + 1;
    fixed_cost temperature = -1;  // Until a move has raised the cost, and so shown its scale.
    for (std::uint64_t level = 1; dag.steps < steps && dag.listed != 0;) {
      const savepoint before = dag.save();
      move{dag, random, steps}.make();
      if (temperature < 0 && dag.cost > before.cost)
        temperature = (dag.cost - before.cost) >> task.halvings;
      // Metropolis's rule: the odds of a rise fall by half with each `temperature` of it.
      const fixed_cost sixteenths = random.sixteenths();
      const bool is_frozen = temperature < 0 || level + 2 > levels;
      dag.settle(before, before.cost + (is_frozen ? 0 : temperature / 16 * sixteenths));
      for (; dag.steps >= level * level_steps; ++level) temperature -= temperature / 16 * 3;
    }
  }
};

/// One round of the knockout. Of two chains `distance` apart, the cheaper takes what it can from
/// the other, and its summary moves to the first one's place.
struct cross_chains {
  population all;
  std::uint32_t chains;
  std::uint64_t distance;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (ctx.thread() != 0) return;
    for (std::uint64_t first = 2 * distance * ctx.block(); first + distance < chains;
         first += 2 * distance * ctx.blocks()) {
      const chain_summary one = all.summaries[first];
      const chain_summary other = all.summaries[first + distance];
      // A tie goes to the second, which is not the frozen one, so that leaders drift on plateaus.
      chain receiver{all, one.cost < other.cost ? one : other, ctx.block()};
      const chain donor{all, one.cost < other.cost ? other : one, ctx.block()};
      receiver.steps = max(one.steps, other.steps);
      crossover{receiver, donor, all.components + all.offset_of(ctx.block())}.run();
      all.summaries[first] = receiver.summary();
    }
  }
};

struct copy_winners {
  population all;
  std::uint64_t group;
  class_state* leaders;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint32_t classes = all.problem.class_count;
    const std::uint32_t slot = all.summaries[index / classes * group].slot;
    leaders[index] = all.states[all.offset_of(slot) + index % classes];
  }
};

}  // namespace vyre::egraph::detail::annealing
