// The least tree costs when some row's cost is negative, by Bellman and Ford's method: each step
// prices rows by the costs of the step before, so no result depends on the order of work.
//
// Sums round up. A cycle that lowers a cost is then negative indeed, and not just by rounding.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/extraction/least_costs.hpp>
#include <vyre/parallel/inspect.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// Infinity outweighs minus infinity: a term with a row that costs it is never worth having.
VYRE_HOST_DEVICE double add_rounding_up(double one, double other) {
  if (one == infinite_cost || other == infinite_cost) return infinite_cost;
  const double sum = one + other;
  // Knuth's two-sum gives just what the rounding lost.
  const double other_part = sum - one;
  const double lost = (one - (sum - other_part)) + (other - other_part);
  return lost > 0 ? cost_of(sum > 0 ? key_of(sum) + 1 : key_of(sum) - 1) : sum;
}

inline constexpr cost_key sign_bit = cost_key{1} << 63U;

/// Compares as the costs do, whatever their signs, with `no_term` last.
VYRE_HOST_DEVICE std::uint64_t signed_order(cost_key key) {
  if (key == no_term) return no_term;
  return (key & sign_bit) != 0 ? ~key : key | sign_bit;
}

/// For the order of a cost, which `no_term` is not.
VYRE_HOST_DEVICE cost_key from_signed_order(std::uint64_t order) {
  return (order & sign_bit) != 0 ? order & ~sign_bit : ~order;
}

/// `no_term` if a child has none yet. No cost may change meanwhile.
VYRE_HOST_DEVICE cost_key signed_price(const priced_graph& all, row_id row) {
  double sum = all.own_costs[row];
  for (const class_id child : all.graph.children_of(row)) {
    if (all.least[child] == no_term) return no_term;
    sum = add_rounding_up(sum, cost_of(all.least[child]));
  }
  return key_of(sum);
}

/// A step is two rounds. In the odd one rows make offers to their classes, and in the even one the
/// classes take the best. The first step prices every row, so a run may go on from any costs.
struct relax_costs {
  struct tables : priced_graph {
    std::uint32_t* priced_in;  ///< For each row, a round.
    std::uint32_t* queued_in;  ///< For each class, a round.
    std::uint64_t* offers;     ///< For each class the least so far, in `signed_order`.
    std::uint32_t steps;
  };
  struct item {
    std::uint32_t id = no_id;  ///< A row in an odd round, and a class in an even one.
  };

  const tables& all;
  round_output out;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t seeds() const { return all.graph.rows(); }
  [[nodiscard]] VYRE_HOST_DEVICE item seed(row_id row) const { return {row}; }

  template <class Context>
  VYRE_HOST_DEVICE segment<std::uint32_t, std::uint32_t> segment_of(Context& /*ctx*/,
                                                                    class_id id) const {
    if (!is_offering()) return {id, 1};
    return {all.uses.offsets[id], all.uses.count(id)};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t first, std::uint32_t rank) const {
    return {is_offering() ? all.uses.rows[first + rank] : first};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (at.id != no_id && is_offering() && !is_first(ctx, all.priced_in + at.id)) at.id = no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    class_id id = no_id;
    std::uint32_t items = 0;
    if (at.id != no_id) {
      id = is_offering() ? all.graph.classes[at.id] : at.id;
      items = is_offering() ? offer(ctx, at.id, id) : accept(id);
    }
    out.push_if(ctx, items != 0, id, items);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool is_offering() const { return out.round % 2 == 1; }

  template <class Context>
  VYRE_HOST_DEVICE bool is_first(Context& ctx, std::uint32_t* stamp) const {
    return relaxed::raise(ctx, stamp, out.round) != out.round;
  }

  /// This and `accept` return the items that the class has in the next round.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t offer(Context& ctx, row_id row, class_id owner) const {
    const std::uint64_t price = signed_order(signed_price(all, row));
    if (price >= signed_order(all.least[owner])) return 0;
    relaxed::lower(ctx, all.offers + owner, price);
    return is_first(ctx, all.queued_in + owner) ? 1 : 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t accept(class_id id) const {
    all.least[id] = from_signed_order(all.offers[id]);
    return out.round / 2 < all.steps ? all.uses.count(id) : 0;
  }
};

/// Counts the rows that would still make their class cheaper.
struct count_cheaper_rows {
  priced_graph all;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const auto row = static_cast<row_id>(index);
    const cost_key least = all.least[all.graph.classes[row]];
    found.sum += signed_order(signed_price(all, row)) < signed_order(least) ? 1 : 0;
  }
};

}  // namespace vyre::egraph::detail
