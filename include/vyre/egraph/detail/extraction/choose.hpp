// From final costs to terms. Rows are chosen only now, since rounding can leave a parent's cost as
// it was when its child gets cheaper, and so taller: cost and height cannot be lowered as a pair.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/egraph/detail/extraction/least_costs.hpp>
#include <vyre/egraph/detail/extraction/signed_costs.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

/// A term's height above its row, so that the least is the one to take.
using choice = std::uint64_t;
inline constexpr choice no_choice = UINT64_MAX;

/// Round h finds the rows of height h that cost no more than their class.
struct choose_rows {
  struct tables : priced_graph {
    choice* choices;
    bool is_signed;  ///< Whether the costs are those of `relax_costs`.
  };
  struct item {
    row_id row = no_id;
  };

  const tables& all;
  round_output out;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t seeds() const { return all.graph.rows(); }
  [[nodiscard]] VYRE_HOST_DEVICE item seed(row_id row) const {
    return {all.graph.child_counts[row] == 0 ? row : no_id};
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<std::uint32_t, std::uint32_t> segment_of(Context& /*ctx*/,
                                                                    class_id child) const {
    return {all.uses.offsets[child], all.uses.count(child)};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t first, std::uint32_t rank) const {
    return {all.uses.rows[first + rank]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (at.row != no_id && !all.arrive(ctx, at.row)) at.row = no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    const class_id owner = at.row == no_id ? no_id : all.graph.classes[at.row];
    const choice offer = choice{out.round} << 32U | at.row;
    const bool is_first = owner != no_id && offer < relaxed::load(ctx, all.choices + owner) &&
                          is_cheapest(ctx, at.row, owner) &&
                          relaxed::lower(ctx, all.choices + owner, offer) == no_choice;
    out.push_if(ctx, is_first, owner, is_first ? all.uses.count(owner) : 0);
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE bool is_cheapest(Context& ctx, row_id row, class_id owner) const {
    if (!all.is_signed) return all.price(ctx, row) == all.least[owner];
    return signed_order(signed_price(all, row)) <= signed_order(all.least[owner]);
  }
};

/// The row that last made a class cheaper still costs no more than the class. So a class with a
/// finite cost and no choice owes that cost to a cycle, which another turn would lower again.
struct mark_unbounded {
  cost_key* least;
  const choice* choices;

  VYRE_HOST_DEVICE void operator()(std::uint64_t id) const {
    if (choices[id] == no_choice && least[id] != no_term && cost_of(least[id]) < infinite_cost) {
      least[id] = key_of(-infinite_cost);
    }
  }
};

/// Marks the classes of the roots' terms.
struct mark_terms {
  struct tables {
    image_view graph;
    span<const class_id> roots;
    const choice* choices;
    std::uint32_t* marks;
  };
  struct item {
    class_id id = no_id;
  };

  const tables& all;
  round_output out;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t seeds() const {
    return static_cast<std::uint32_t>(all.roots.size());
  }
  [[nodiscard]] VYRE_HOST_DEVICE item seed(std::uint32_t index) const {
    return {all.choices[all.roots[index]] == no_choice ? no_id : all.roots[index]};
  }

  template <class Context>
  VYRE_HOST_DEVICE segment<std::uint32_t, std::uint32_t> segment_of(Context& /*ctx*/,
                                                                    class_id id) const {
    const auto row = static_cast<row_id>(all.choices[id]);
    return {all.graph.child_offsets[row], all.graph.child_counts[row]};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, std::uint32_t first, std::uint32_t rank) const {
    return {all.graph.children[first + rank]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& /*ctx*/, item& /*at*/) const {}

  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) {
    const bool is_first = at.id != no_id && relaxed::raise(ctx, all.marks + at.id, 1) == 0;
    out.push_if(ctx, is_first, at.id, is_first ? segment_of(ctx, at.id).size : 0);
  }
};

}  // namespace vyre::egraph::detail
