// The least tree cost of each class, where no row's is negative. A class that gets cheaper has its
// uses priced again. A rounded sum never falls when a term rises, so every order of work ends at
// the same bits.
//
// Unordered, that is quadratic where a high estimate runs ahead of the true cost. So only classes
// within a band above the cheapest go on, and the rest are parked. The band starts unbounded,
// narrows when too much is priced again, and widens when little is.
#pragma once

#include <cstdint>
#include <limits>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/extraction/worklist.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// The bits of a cost. Where none is negative, they compare as the costs do.
using cost_key = std::uint64_t;
inline constexpr cost_key no_term = UINT64_MAX;
inline constexpr double infinite_cost = std::numeric_limits<double>::infinity();

VYRE_HOST_DEVICE cost_key key_of(double cost) {
  return copy_bits<cost_key>(&cost);
}

VYRE_HOST_DEVICE double cost_of(cost_key key) {
  return copy_bits<double>(&key);
}

struct priced_graph {
  image_view graph;
  use_index uses;
  const double* own_costs;
  cost_key* least;
  std::uint32_t* arrived;  ///< For each row, how many of its children have been through the queue.

  template <class Context>
  VYRE_HOST_DEVICE cost_key price(Context& ctx, row_id row) const {
    double sum = own_costs[row];
    for (const class_id child : graph.children_of(row)) {
      sum += cost_of(relaxed::load(ctx, least + child));
    }
    return key_of(sum);
  }

  /// Returns whether this was the row's last child.
  template <class Context>
  VYRE_HOST_DEVICE bool arrive(Context& ctx, row_id row) const {
    return relaxed::add(ctx, arrived + row, 1) + 1 == graph.child_counts[row];
  }
};

/// Rounds and bands count from 1, so zeros mean never.
struct cost_tables : priced_graph {
  std::uint32_t* priced_in;  ///< For each row, a round.
  std::uint32_t* watched;    ///< For each row, the place of a child.
  std::uint32_t* first_in;   ///< For each class, the round that first took it from the queue.
  std::uint32_t* queued_in;  ///< The last round that queued it.
  std::uint32_t* parked_in;  ///< The last band that parked it.
};

struct lower_costs {
  struct cursor {
    std::uint32_t first;
    std::uint32_t is_new;
  };
  struct item {
    row_id row = no_id;
    bool is_new = false;  ///< The child at first, and after `test` the row.
  };

  const cost_tables& all;
  round_output out;
  cost_key ceiling;
  std::uint32_t band;
  append_queue<class_id> parked;
  std::uint64_t fresh_work = 0;
  std::uint64_t repeated_work = 0;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t seeds() const { return all.graph.rows(); }
  [[nodiscard]] VYRE_HOST_DEVICE item seed(row_id row) const {
    return {all.graph.child_counts[row] == 0 ? row : no_id, true};
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<cursor, std::uint32_t> segment_of(Context& /*ctx*/,
                                                             class_id child) const {
    if (all.first_in[child] == 0) all.first_in[child] = out.round;
    return {{all.uses.offsets[child], all.first_in[child] == out.round ? 1U : 0U},
            all.uses.count(child)};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, cursor at, std::uint32_t rank) const {
    return {all.uses.rows[at.first + rank], at.is_new != 0};
  }

  /// Keeps a row once in a round, and only when all its children have a cost.
  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) {
    if (at.row == no_id) return;
    repeated_work += at.is_new ? 0 : 1;
    const bool is_ready =
        at.is_new ? all.arrive(ctx, at.row)
                  : relaxed::load(ctx, all.arrived + at.row) == all.graph.child_counts[at.row];
    if (!is_ready || relaxed::raise(ctx, all.priced_in + at.row, out.round) == out.round)
      at.row = no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    priced_class next;
    if (at.row != no_id) {
      const bool may_wait = !at.is_new && all.graph.child_counts[at.row] > widest_eager_row;
      if (may_wait) next = child_above_band(ctx, at.row);
      if (next.id == no_id) next = offer(ctx, at);
    }
    place(ctx, next.id, next.cost);
  }

  /// A warp collective: queues or parks each lane's class, unless it is there already.
  template <class Context>
  VYRE_HOST_DEVICE void place(Context& ctx, class_id id, cost_key cost) {
    const std::uint32_t uses = id == no_id ? 0 : all.uses.count(id);
    const bool is_near = cost <= ceiling;
    const std::uint32_t stamp = is_near ? out.round : band;
    const bool goes =
        uses != 0 &&
        relaxed::raise(ctx, (is_near ? all.queued_in : all.parked_in) + id, stamp) != stamp;
    out.push_if(ctx, goes && is_near, id, uses);
    parked.push_if(ctx, goes && !is_near, id);
  }

 private:
  static constexpr std::uint32_t widest_eager_row = 4;

  struct priced_class {
    class_id id = no_id;
    cost_key cost = no_term;
  };

  /// Returns the row's class if the row makes it cheaper.
  template <class Context>
  VYRE_HOST_DEVICE priced_class offer(Context& ctx, item at) {
    const std::uint64_t work = std::uint64_t{all.graph.child_counts[at.row]} + 1;
    fresh_work += at.is_new ? work : 0;
    repeated_work += at.is_new ? 0 : work;
    const class_id owner = all.graph.classes[at.row];
    const cost_key cost = all.price(ctx, at.row);
    const bool is_lower = cost < relaxed::load(ctx, all.least + owner) &&
                          cost < relaxed::lower(ctx, all.least + owner, cost);
    return {is_lower ? owner : no_id, cost};
  }

  /// A wide row is not added up again for each child that falls. It waits for one that is above the
  /// band, which is parked to wake it. The search resumes where it stopped, to stay linear.
  template <class Context>
  VYRE_HOST_DEVICE priced_class child_above_band(Context& ctx, row_id row) const {
    const span<const class_id> children = all.graph.children_of(row);
    std::uint32_t& at = all.watched[row];
    for (std::uint64_t left = children.size(); left != 0; --left) {
      const cost_key cost = relaxed::load(ctx, all.least + children[at]);
      if (cost > ceiling) return {children[at], cost};
      at = at + 1 == children.size() ? 0 : at + 1;
    }
    return {};
  }
};

template <class Policy>
struct cost_machine {
  enum class phase : std::uint8_t {
    lower,
    gather,  ///< Between bands: lists every class that waits, and finds the cheapest.
    split,
    done,
  };

  struct counters {
    round_counters round;
    std::uint64_t fresh_work;
    std::uint64_t repeated_work;
    cost_key inverse_floor;  ///< Inverted, since counters start at zero.
    std::uint32_t listed;
  };

  struct state {
    typename worklist<Policy>::state list;
    cost_key ceiling;
    cost_key width;
    std::uint64_t fresh_work;  ///< In this band.
    std::uint64_t repeated_work;
    std::uint32_t band;
    std::uint32_t parked;
    std::uint32_t gathered;
    phase now;
  };

  /// Covers every cost, and cannot wrap when it is added to one.
  static constexpr cost_key widest = no_term / 2;

  worklist<Policy> list;
  cost_tables tables;
  class_id* parked;
  class_id* gathered;

  [[nodiscard]] VYRE_HOST_DEVICE state first() const {
    return {list.first(), widest, widest, 0, 0, 1, 0, 0, phase::lower};
  }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_small(const state& at) const {
    if (at.now == phase::lower) return list.is_small(at.list);
    if (at.now == phase::split) return at.gathered <= Policy::small_round;
    return at.now == phase::gather && at.parked + at.list.now.classes <= Policy::small_round;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t busy_warps(Context& ctx, const state& at,
                                            std::uint32_t warps) const {
    return at.now == phase::lower ? list.busy_warps(ctx, at.list, warps) : warps;
  }

  [[nodiscard]] VYRE_HOST_DEVICE state next(state at, const counters& counted) const {
    if (at.now == phase::gather) {
      at.now = counted.listed == 0 ? phase::done : phase::split;
      at.gathered = counted.listed;
      at.ceiling = ~counted.inverse_floor + at.width;
      at.fresh_work = at.repeated_work = at.parked = 0;
      ++at.band;
      return at;
    }
    at.list = list.next(at.list, counted.round);
    at.parked += counted.listed;
    at.fresh_work += counted.fresh_work;
    at.repeated_work += counted.repeated_work;
    at.now = phase::lower;
    if (at.list.listed != 0) return at;

    // Work may be repeated in proportion to what is new, and to the price of a change of band.
    const std::uint64_t fair = at.fresh_work + at.parked + Policy::small_round;
    if (list.is_last(at.list)) {
      at.now = at.parked == 0 ? phase::done : phase::gather;
      if (at.repeated_work < fair) at.width = min(2 * at.width + 1, widest);
    } else if (at.repeated_work > Policy::repeat_factor * fair) {
      at.now = phase::gather;
      at.width /= 4;
    }
    return at;
  }

  template <class Context>
  VYRE_HOST_DEVICE void run(Context& ctx, warp_set workers, const state& at,
                            counters* counts) const {
    if (at.now == phase::gather) return gather(ctx, workers, at, counts);
    lower_costs job{tables,
                    list.output(at.list, &counts->round),
                    at.ceiling,
                    at.band,
                    {parked + at.parked, &counts->listed}};
    if (at.now == phase::split) {
      workers.warp_for_each(ctx, at.gathered, Context::lanes, [&](std::uint32_t index) {
        const class_id id = index == no_id ? no_id : gathered[index];
        job.place(ctx, id, id == no_id ? no_term : tables.least[id]);
      });
      return relaxed::add_from_warp(ctx, &counts->round.queued.items, job.out.items);
    }
    list.visit(ctx, workers, at.list, &counts->round, job);
    relaxed::add_from_warp(ctx, &counts->fresh_work, job.fresh_work);
    relaxed::add_from_warp(ctx, &counts->repeated_work, job.repeated_work);
  }

 private:
  /// A parked class that has since fallen into the band was queued then, so it is dropped.
  template <class Context>
  VYRE_HOST_DEVICE void gather(Context& ctx, warp_set workers, const state& at,
                               counters* counts) const {
    const append_queue<class_id> waiting{gathered, &counts->listed};
    const class_id* const queue = list.queue_of(at.list.round);
    cost_key floor = no_term;
    workers.warp_for_each(
        ctx, at.parked + at.list.now.classes, Context::lanes, [&](std::uint32_t index) {
          class_id id = no_id;
          if (index != no_id) id = index < at.parked ? parked[index] : queue[index - at.parked];
          const bool waits = id != no_id && (index >= at.parked || tables.least[id] > at.ceiling);
          if (waits) floor = min(floor, tables.least[id]);
          waiting.push_if(ctx, waits, id);
        });
    floor = ctx.reduce_min(floor);
    if (ctx.lane() == 0 && floor != no_term) relaxed::raise(ctx, &counts->inverse_floor, ~floor);
  }
};

}  // namespace vyre::egraph::detail
