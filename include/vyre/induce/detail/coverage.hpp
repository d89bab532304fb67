// Counts the examples that each rule covers, by letting each example find its rules. An example is
// a segment of items for the load balancer, so one between two hubs is shared by the whole grid.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/induce/detail/index_view.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// A counter hears of the rules that cover an example, as slots in a square of atoms for each
/// shape. This one has a count for every slot.
struct slot_counts {
  /// Whether it may hear of a chain again for each further Z.
  static constexpr bool takes_repeats = false;

  std::uint32_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint64_t slot) const {
    relaxed::add(ctx, counts + slot, 1);
  }
};

/// Two entities, either of which may be `no_id`.
template <class Counter>
struct example {
  std::uint32_t x;
  std::uint32_t y;
  Counter counter;
};

template <class Counter>
struct example_plan {
  range near;      ///< The edges of whichever end has fewer: one item each, for the chains.
  range links;     ///< The atoms from x to y. Each has an item for each of these and the next two.
  range leaving;   ///< The groups of x.
  range entering;  ///< The groups of y.
  Counter counter;
  std::uint32_t far;  ///< The other end.
  bool near_is_x;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t partners() const {
    return std::uint64_t{links.size} + leaving.size + entering.size;
  }
};

/// Scoring takes the plain atoms and four shapes. Mining takes inverses too, and two shapes.
struct rule_space {
  std::uint32_t atoms;
  bool has_fans;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t square() const {
    return std::uint64_t{atoms} * atoms;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t square_words() const {
    return ceil_div(square(), bits_in_word);
  }
};

template <class Counter>
struct cover_job {
  struct item {
    std::uint32_t example = no_id;
    std::uint64_t rank = 0;
  };

  const index_view& index;
  rule_space space;
  const example_plan<Counter>* plans;
  std::uint32_t* seen;  ///< For each example, a bit for each chain that has counted it.
  bool undoes;          ///< Clears those bits again, which costs only as much as setting them did.

  template <class Context>
  VYRE_HOST_DEVICE segment<std::uint32_t, std::uint64_t> segment_of(Context& /*ctx*/,
                                                                    std::uint32_t id) const {
    return {id, plans[id].near.size + (undoes ? 0 : plans[id].links.size * plans[id].partners())};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t id, std::uint64_t rank) const {
    return {id, rank};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& /*at*/) const {}

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, const item& at) const {
    if (at.example == no_id) return;
    const example_plan<Counter>& plan = plans[at.example];
    if (at.rank < plan.near.size) {
      count_chains(ctx, plan, plan.near.first + static_cast<std::uint32_t>(at.rank),
                   Counter::takes_repeats ? nullptr : seen + at.example * space.square_words());
    } else {
      plan.counter.add(ctx, linked_slot(plan, at.rank - plan.near.size));
    }
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE void count_chains(Context& ctx, const example_plan<Counter>& plan,
                                     std::uint32_t edge, std::uint32_t* bits) const {
    const std::uint32_t all = 2 * index.relations;
    const range closing =
        index.links(plan.far, index.others[edge], plan.near_is_x ? all - space.atoms : 0,
                    plan.near_is_x ? all : space.atoms);
    for (std::uint32_t link = closing.first; link < closing.first + closing.size; ++link) {
      const std::uint32_t near = index.group_atoms[index.groups[edge]];
      const std::uint32_t far = index.pair_atoms[link];
      const std::uint32_t slot =
          (plan.near_is_x ? near : far) * space.atoms + index.inverse(plan.near_is_x ? far : near);
      const std::uint32_t bit = bit_of(slot);
      if (undoes) {
        relaxed::store(ctx, bits + word_of(slot), 0);
      } else if (Counter::takes_repeats ||
                 (relaxed::set_bits(ctx, bits + word_of(slot), bit) & bit) == 0) {
        plan.counter.add(ctx, slot);
      }
    }
  }

  /// The star, fanout or fanin with this rank. The lists have no repeats, so neither do these.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t linked_slot(const example_plan<Counter>& plan,
                                                           std::uint64_t rank) const {
    const std::uint64_t link = index.pair_atoms[plan.links.first + rank / plan.partners()];
    std::uint64_t partner = rank % plan.partners();
    if (partner < plan.links.size)
      return space.square() + link * space.atoms + index.pair_atoms[plan.links.first + partner];
    partner -= plan.links.size;
    if (partner < plan.leaving.size)
      return 2 * space.square() +
             std::uint64_t{index.group_atoms[plan.leaving.first + partner]} * space.atoms + link;
    return 3 * space.square() + link * space.atoms +
           index.inverse(index.group_atoms[plan.entering.first + partner - plan.leaving.size]);
  }
};

/// A machine for `run_phases`. `examples(ctx, index)` gives an `example<Counter>`.
template <class Examples, class Policy, class Counter>
struct coverage_machine {
  using balancer_type = expansion<Policy::warp_items>;
  using counters = std::uint64_t;
  enum class phase : std::uint8_t { plan, cover, undo, done };

  struct state {
    std::uint64_t listed;  ///< If not 0, this is the second half of a phase.
    std::uint64_t first;   ///< Of the wave's examples.
    phase now;
  };

  index_view index;
  rule_space space;
  Examples examples;
  std::uint64_t count;
  std::uint32_t wave;
  example_plan<Counter>* plans;
  std::uint32_t* seen;
  balancer_type balancer;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {}; }

  [[nodiscard]] VYRE_HOST_DEVICE state next(const state& at, counters listed) const {
    if (listed != 0) return {listed, at.first, at.now};
    if (at.now == phase::plan) return {0, at.first, phase::cover};
    if (count - at.first <= wave) return {0, at.first, phase::done};
    if (at.now == phase::cover && !Counter::takes_repeats) return {0, at.first, phase::undo};
    return {0, at.first + wave, phase::plan};
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* listed) const {
    const auto size = static_cast<std::uint32_t>(min<std::uint64_t>(count - at.first, wave));
    if (at.now == phase::plan) {
      return workers.for_each(
          ctx, size, [&](std::uint64_t id) { plans[id] = plan_for(examples(ctx, at.first + id)); });
    }
    const cover_job<Counter> job{index, space, plans, seen,
                                 !Counter::takes_repeats && at.now == phase::undo};
    if (at.listed != 0) return balancer.expand_listed(ctx, workers, job, at.listed);
    workers.warp_for_each(ctx, size, workers.even_share<Context>(size),
                          [&](std::uint32_t id) { balancer.expand(ctx, job, id, listed); });
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE example_plan<Counter> plan_for(
      const example<Counter>& pair) const {
    if (pair.x == no_id || pair.y == no_id) return {};
    const std::uint32_t all = 2 * index.relations;
    const range leaving = index.groups_of(pair.x, 0, space.atoms);
    const range entering = index.groups_of(pair.y, all - space.atoms, all);
    const bool near_is_x = index.edges_of(leaving).size <= index.edges_of(entering).size;
    return {.near = index.edges_of(near_is_x ? leaving : entering),
            .links = index.links(pair.x, pair.y, 0, space.atoms),
            .leaving = space.has_fans ? leaving : range{},
            .entering = space.has_fans ? entering : range{},
            .counter = pair.counter,
            .far = near_is_x ? pair.y : pair.x,
            .near_is_x = near_is_x};
  }
};

/// The bytes that a wave may take: the policy's, or a share of what the budget has left.
template <class Policy, class Backend>
std::uint64_t wave_bytes(const Backend& backend) {
  return min<std::uint64_t>(Policy::wave_bytes, (backend.budget() - backend.bytes_in_use()) / 4);
}

/// The scratch memory for waves of examples, and the launch that uses it.
template <class Policy, class Counter = slot_counts>
class coverage {
  using balancer_type = expansion<Policy::warp_items>;

 public:
  /// More examples than `expected` only take more waves.
  template <class Backend>
  coverage(const Backend& backend, const index_view& index, rule_space space,
           std::uint64_t expected)
      : index_{index},
        space_{space},
        wave_{wave_size(backend, expected)},
        plans_{backend, wave_},
        seen_{backend, wave_ * seen_words()},
        list_{backend, wave_},
        records_{backend, phase_scratch_bytes} {}

  /// Adds to the examples' counters, in one fill and one launch.
  template <class Backend, class Examples>
  void count(const Backend& backend, const Examples& examples, std::uint64_t size) {
    if (size == 0) return;
    backend.fill_bytes(seen_.view().first(min<std::uint64_t>(size, wave_) * seen_words()), 0);
    run_phases<Policy::block_threads>(
        backend, Policy::max_blocks,
        coverage_machine<Examples, Policy, Counter>{
            index_, space_, examples, size, wave_, plans_.data(), seen_.data(), {list_.data()}},
        records_.data());
  }

 private:
  [[nodiscard]] std::uint64_t seen_words() const {
    return Counter::takes_repeats ? 0 : space_.square_words();
  }

  template <class Backend>
  [[nodiscard]] std::uint32_t wave_size(const Backend& backend, std::uint64_t expected) const {
    const std::uint64_t bytes_each =
        sizeof(example_plan<Counter>) + sizeof(long_segment) + seen_words() * sizeof(std::uint32_t);
    const std::uint64_t most_items_each = index_.most_edges + 3 * space_.square();
    return static_cast<std::uint32_t>(
        max<std::uint64_t>(min(min(expected, wave_bytes<Policy>(backend) / bytes_each),
                               balancer_type::max_items / most_items_each),
                           1));
  }

  index_view index_;
  rule_space space_;
  std::uint32_t wave_;
  buffer<example_plan<Counter>> plans_;
  buffer<std::uint32_t> seen_;
  buffer<long_segment> list_;
  buffer<std::byte> records_;
};

}  // namespace vyre::induce::detail
