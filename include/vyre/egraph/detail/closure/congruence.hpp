// The rows of a closure under way, and the one operation on them: insert a row under its children's
// present classes, and retire it if a congruent row is there already.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/detail/arrange.hpp>
#include <vyre/egraph/view.hpp>
#include <vyre/parallel/append_queue.hpp>
#include <vyre/parallel/hash_index.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/union_find.hpp>

namespace vyre::egraph::detail {

/// A deep closure guards against two quadratic costs. A large class could lose to a smaller id in
/// every round, so unions go by hash, and n of them relabel a class about log n times. A wide row
/// could be signed again in every round, so it is postponed until nothing else is left.
VYRE_HOST_DEVICE constexpr bool is_deep(std::uint32_t round) {
  return round > 16;
}
inline constexpr std::uint32_t widest_prompt_row = 64;

struct congruence {
  const packed_row* rows;
  class_id* children;
  /// For each child, its leader when the round began. Unlike `classes`, it holds still meanwhile.
  class_id* labels;
  union_find classes;
  /// A retired row leads to a congruent one. The others lead to themselves.
  union_find duplicates;
  hash_index table;
  std::uint64_t signature_mask;
  /// Null, or for each retired row the round above its keeper.
  std::uint64_t* retirements;

  /// A warp collective, with `no_id` for a lane that has no row. Queues the leaders that it
  /// absorbs. Returns whether the row took a slot.
  template <class Context>
  VYRE_HOST_DEVICE bool insert(Context& ctx, row_id row, std::uint32_t round,
                               append_queue<class_id> absorbed) const {
    const row_id keeper = row == no_id ? no_id : find_keeper(ctx, row, round, absorbed);
    const class_id loser =
        keeper == no_id || keeper == row ? no_id : retire(ctx, row, keeper, round);
    absorbed.push_if(ctx, loser != no_id, loser);
    return row != no_id && keeper == no_id;
  }

  template <class Context>
  VYRE_HOST_DEVICE bool is_live(Context& ctx, row_id row) const {
    return relaxed::load(ctx, duplicates.parents + row) == row;
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE class_id label_of(const packed_row& row,
                                                   std::uint32_t child) const {
    return labels[children[row.first_child + child]];
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool are_congruent(const packed_row& one,
                                                    const packed_row& other) const {
    bool same = one.op == other.op && one.arity == other.arity;
    for (std::uint32_t child = 0; same && child < one.arity; ++child)
      same = label_of(one, child) == label_of(other, child);
    return same;
  }

  template <class Context>
  VYRE_HOST_DEVICE class_id retire(Context& ctx, row_id row, row_id keeper,
                                   std::uint32_t round) const {
    relaxed::store(ctx, duplicates.parents + row, keeper);
    if (retirements != nullptr)
      relaxed::store(ctx, retirements + row, std::uint64_t{round} << 32U | keeper);
    return classes.unite(ctx, rows[row].owner, rows[keeper].owner, is_deep(round));
  }

  /// The first live congruent row on the signature's path, or `no_id` once this one is inserted.
  /// Entries under old signatures stay, so by chance a path can hold several; the first is kept.
  template <class Context>
  VYRE_HOST_DEVICE row_id find_keeper(Context& ctx, row_id row, std::uint32_t round,
                                      append_queue<class_id> absorbed) const {
    const packed_row own = rows[row];
    auto at = table.start(signature_of(
        own.op, own.arity, [&](std::uint32_t child) { return label_of(own, child); },
        signature_mask));
    for (row_id keeper = no_id;;) {
      const row_id other = table.next(ctx, at);
      if (other == no_id) {
        if (keeper != no_id || table.try_insert(ctx, at, row)) return keeper;
      } else if (other != keeper && are_congruent(own, rows[other]) && is_live(ctx, other)) {
        if (keeper == no_id) {
          keeper = other;
        } else if (const class_id loser = retire(ctx, other, keeper, round); loser != no_id) {
          absorbed.push(ctx, loser);
        }
      }
    }
  }
};

}  // namespace vyre::egraph::detail
