// Disjoint sets that any number of threads unite at once. A set's leader is its smallest id, so the
// outcome does not depend on their order.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::detail {

struct union_find {
  std::uint32_t* parents;  ///< At first each id's own.

  /// Halves the path on its way. Only leaders are ever compared and exchanged, so it loses nothing.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t find(Context& ctx, std::uint32_t id) const {
    for (std::uint32_t parent = relaxed::load(ctx, parents + id); parent != id;) {
      const std::uint32_t above = relaxed::load(ctx, parents + parent);
      if (above == parent) return parent;
      relaxed::store(ctx, parents + id, above);
      id = above;
      parent = relaxed::load(ctx, parents + id);
    }
    return id;
  }

  /// Returns the leader that this call absorbed, or `no_id` if the two were one set. With `by_hash`
  /// the smaller hash wins, not the smaller id. Calls that overlap must agree on that.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t unite(Context& ctx, std::uint32_t one, std::uint32_t other,
                                       bool by_hash = false) const {
    while (one != other) {
      one = find(ctx, one);
      other = find(ctx, other);
      const bool one_wins = by_hash ? mix_bits(one) < mix_bits(other) : one < other;
      const std::uint32_t loser = one_wins ? other : one;
      if (one != other &&
          ctx.atomic_compare_exchange(parents + loser, loser, one_wins ? one : other,
                                      memory_order::relaxed, memory_scope::device) == loser)
        return loser;
    }
    return no_id;
  }
};

}  // namespace vyre::detail
