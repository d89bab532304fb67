// Of the unions that a wave of matches asks for, finds and makes those that one thread would find
// needed if it took them in order. That is the minimum spanning forest, here by Boruvka's rounds,
// so a history is the same whichever thread is quicker, and holds no more links than there are
// nodes.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/union_find.hpp>

namespace vyre::egraph::detail {

struct alignas(16) wanted_union {
  std::uint32_t candidate;  ///< Its index in the wave, which is its weight.
  class_id one;
  class_id other;
  std::uint32_t record_words;
};

struct forest_counts {
  std::uint32_t wanted;
  std::uint32_t needed;
  std::uint64_t record_words;  ///< Of the needed.
};

/// A machine for `run_phases`.
template <class Policy>
struct spanning_forest {
  enum class phase : std::uint8_t { start, propose, link, done };

  struct counters {
    std::uint32_t apart;
  };

  struct state {
    std::uint32_t unions;
    std::uint32_t round;
    phase now;
  };

  union_find classes;
  wanted_union* queues;  ///< Two, which take turns. The first is filled.
  std::uint64_t queue_room;
  std::uint64_t* lightest;  ///< For each class, all ones at first.
  std::uint32_t* needed;    ///< Gets their candidates, in any order.
  forest_counts* totals;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const { return {totals->wanted, 0, phase::start}; }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    return at.now != phase::start && at.now != phase::done && at.unions <= Policy::small_round;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(const state& at, const counters& counted) const {
    if (at.now != phase::propose) return {at.unions, at.round, phase::propose};
    return {counted.apart, at.round + 1, counted.apart == 0 ? phase::done : phase::link};
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    if (at.now == phase::start) return;
    std::uint64_t words = 0;
    workers.warp_for_each(ctx, at.unions, Context::lanes, [&](std::uint32_t index) {
      wanted_union own = index == no_id ? wanted_union{} : queue_of(at.round)[index];
      if (at.now == phase::propose) {
        const bool is_apart = index != no_id && propose(ctx, own, at.round + 1);
        append_queue<wanted_union>{queue_of(at.round + 1), &counts->apart}.push_if(ctx, is_apart,
                                                                                   own);
        return;
      }
      const std::uint64_t bid = bid_of(own, at.round);
      const bool wins = index != no_id && (lightest[own.one] == bid || lightest[own.other] == bid);
      if (wins) classes.unite(ctx, own.one, own.other);
      words += wins ? own.record_words : 0;
      append_queue<std::uint32_t>{needed, &totals->needed}.push_if(ctx, wins, own.candidate);
    });
    relaxed::add_from_warp(ctx, &totals->record_words, words);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE wanted_union* queue_of(std::uint32_t round) const {
    return queues + round % 2 * queue_room;
  }

  /// Later rounds bid lower, so nothing is cleared between them.
  [[nodiscard]] VYRE_HOST_DEVICE static std::uint64_t bid_of(const wanted_union& own,
                                                             std::uint32_t round) {
    return std::uint64_t{~round} << 32U | own.candidate;
  }

  /// Moves the union to its two leaders, and returns whether they differ.
  template <class Context>
  VYRE_HOST_DEVICE bool propose(Context& ctx, wanted_union& own, std::uint32_t round) const {
    own.one = classes.find(ctx, own.one);
    own.other = classes.find(ctx, own.other);
    if (own.one == own.other) return false;
    const std::uint64_t bid = bid_of(own, round);
    const auto offer = [&](class_id leader) {
      if (bid < relaxed::load(ctx, lightest + leader)) relaxed::lower(ctx, lightest + leader, bid);
    };
    offer(own.one);
    offer(own.other);
    return true;
  }
};

}  // namespace vyre::egraph::detail
