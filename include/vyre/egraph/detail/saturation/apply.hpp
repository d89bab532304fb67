// The kernel that applies matches: each thread builds its match's right side from the leaves up,
// finding or adding every node, and unites the result with the matched class.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/closure/congruence.hpp>
#include <vyre/egraph/detail/saturation/match_log.hpp>
#include <vyre/egraph/match.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::egraph::detail {

struct growth_counts {
  std::uint64_t taken;  ///< New rows above their children, as one atomic hands them out.
  /// The new rows that won their slot. The others repeat a winner, and are dropped.
  std::uint32_t added;
  std::uint32_t merged;  ///< Not 0 if a union changed anything.
};

/// An image's rows, and after them new ones, each in a new class. Their numbers come from an atomic
/// counter, so each also keeps the least `key` that made it, by which it is numbered later.
struct growing_rows {
  static constexpr std::uint64_t dropped = UINT64_MAX;

  packed_row* rows;
  class_id* children;
  std::uint64_t* keys;  ///< Of the new rows.
  union_find classes;
  hash_index table;
  std::uint64_t signature_mask;
  std::uint32_t old_rows;
  std::uint32_t old_children;
  std::uint32_t old_classes;
  growth_counts* counts;

  /// A warp collective: the row of the node `op(operands)`, for each lane with `wanted`.
  template <class Context>
  VYRE_HOST_DEVICE row_id intern(Context& ctx, bool wanted, operator_id op,
                                 span<const class_id> operands, std::uint64_t key,
                                 std::uint32_t& added) const {
    const auto arity = static_cast<std::uint32_t>(operands.size());
    hash_index::probe at{};
    row_id row = no_id;
    if (wanted) {
      at = table.start(signature_of(
          op, arity, [&](std::uint32_t child) { return operands[child]; }, signature_mask));
      row = find(ctx, at, op, operands);
    }
    const bool is_missing = wanted && row == no_id;
    if (ctx.any(is_missing)) {
      const std::uint64_t taken =
          take_from_warp(ctx, &counts->taken, is_missing ? std::uint64_t{1} << 32U | arity : 0);
      if (is_missing) row = add(ctx, at, taken, op, operands, added);
    }
    if (wanted && row >= old_rows && key < relaxed::load(ctx, keys + (row - old_rows)))
      relaxed::lower(ctx, keys + (row - old_rows), key);
    return row;
  }

  [[nodiscard]] VYRE_HOST_DEVICE class_id class_of(row_id row) const {
    return row < old_rows ? rows[row].owner : old_classes + (row - old_rows);
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE row_id find(Context& ctx, hash_index::probe& at, operator_id op,
                               span<const class_id> operands) const {
    while (true) {
      const row_id row = table.next(ctx, at, old_rows);
      if (row == no_id) return no_id;
      const packed_row other = rows[row];
      bool same = other.op == op && other.arity == operands.size();
      for (std::uint32_t child = 0; same && child < other.arity; ++child)
        same = children[other.first_child + child] == operands[child];
      if (same) return row;
    }
  }

  /// Writes a row before offering it, so that whoever meets it in the table can compare it.
  template <class Context>
  VYRE_HOST_DEVICE row_id add(Context& ctx, hash_index::probe at, std::uint64_t taken,
                              operator_id op, span<const class_id> operands,
                              std::uint32_t& added) const {
    const auto index = static_cast<std::uint32_t>(taken >> 32U);
    const packed_row made{old_classes + index, op, old_children + static_cast<std::uint32_t>(taken),
                          static_cast<std::uint32_t>(operands.size())};
    rows[old_rows + index] = made;
    for (std::uint32_t child = 0; child < made.arity; ++child)
      children[made.first_child + child] = operands[child];
    keys[index] = dropped;
    classes.parents[made.owner] = made.owner;
    while (!table.try_insert(ctx, at, old_rows + index, memory_order::release)) {
      if (const row_id winner = find(ctx, at, op, operands); winner != no_id) return winner;
    }
    ++added;
    return old_rows + index;
  }
};

template <class Guard>
struct apply_kernel {
  join_tables tables;
  candidates run;
  Guard guard;
  const class_id* present_classes;  ///< What the matched graph's classes have become, or null.
  growing_rows graph;
  std::uint64_t first_key;
  std::uint32_t keys_for_match;
  bool unites;
  match_trail trail;  ///< If it has rows, the unions are listed there, and not made.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    std::uint32_t added = 0;
    std::uint32_t merged = 0;
    warp_set::of_grid(ctx).warp_for_each(ctx, run.count, Context::lanes, [&](std::uint32_t index) {
      partial_match rows{};
      const bool applies =
          index != no_id && run.get(tables, index, rows) && guard(match{tables, rows});
      const class_id made = build(ctx, applies, rows, std::uint64_t{index} * keys_for_match, added);
      const class_id root = applies && unites ? present(rows, {0, place::own_class}) : made;
      if (trail.rows != nullptr) {
        trail.unions.push_if(ctx, root != made,
                             {index, made, root, tables.rules[rows.rule].record_words()});
      } else if (graph.classes.unite(ctx, made, root) != no_id) {
        merged = 1;
      }
    });
    relaxed::add_from_warp(ctx, &graph.counts->added, added);
    if (ctx.any(merged != 0) && ctx.lane() == 0) relaxed::store(ctx, &graph.counts->merged, 1);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE class_id present(const partial_match& rows, place where) const {
    const class_id matched = tables.class_at(rows, where);
    return present_classes != nullptr ? present_classes[matched] : matched;
  }

  /// A warp collective. `key` counts from the wave's first.
  template <class Context>
  VYRE_HOST_DEVICE class_id build(Context& ctx, bool applies, const partial_match& rows,
                                  std::uint64_t key, std::uint32_t& added) const {
    const index_range own = applies ? tables.rules[rows.rule].instructions : index_range{};
    class_id stack[max_pattern_size];
    std::uint32_t height = 0;
    stack[0] = no_id;
    for (std::uint32_t step = 0, steps = ctx.reduce_max(own.size()); step < steps; ++step) {
      const bool has_step = step < own.size();
      const instruction next = has_step ? tables.instructions[own.first + step] : instruction{};
      const bool is_node = has_step && !next.variable.exists();
      height -= next.arity;
      const row_id row = graph.intern(ctx, is_node, next.op, {stack + height, next.arity},
                                      first_key + key + step, added);
      if (has_step) stack[height++] = is_node ? graph.class_of(row) : present(rows, next.variable);
      if (is_node && trail.rows != nullptr) trail.rows[key + step] = row;
    }
    return stack[0];
  }
};

}  // namespace vyre::egraph::detail
