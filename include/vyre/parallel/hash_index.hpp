// A concurrent hash table of ids whose keys live elsewhere. It only offers candidates: the caller
// compares the keys. Entries are never moved or removed, so all threads see a path in one order.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::detail {

/// Linear probing. A slot holds 32 bits of the hash above the id. One must always stay empty.
struct hash_index {
  static constexpr std::uint64_t empty = UINT64_MAX;

  std::uint64_t* slots;
  std::uint64_t size;  ///< Even, and below 2^33.

  /// Half full at `ids`, which is below 2^31.
  static constexpr std::uint64_t size_for(std::uint64_t ids) { return 2 * ids + 16; }

  struct probe {
    std::uint64_t slot;
    std::uint32_t tag;
  };

  [[nodiscard]] VYRE_HOST_DEVICE probe start(std::uint64_t hash) const {
    const std::uint64_t mixed = mix_bits(hash);
    return {(mixed >> 32U) * (size / 2) >> 31U, static_cast<std::uint32_t>(mixed)};
  }

  /// The next id whose hash may be the probe's, or `no_id` with the probe at an empty slot. Ids
  /// from `first_new` on may have been inserted by this kernel, and their keys are acquired.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t next(Context& ctx, probe& at,
                                      std::uint32_t first_new = no_id) const {
    while (true) {
      const std::uint64_t* const slot = slots + at.slot;
      const std::uint64_t entry = relaxed::load(ctx, slot);
      if (entry == empty) return no_id;
      at.slot = after(at.slot);
      if (entry >> 32U != at.tag) continue;
      if (static_cast<std::uint32_t>(entry) >= first_new)
        static_cast<void>(ctx.atomic_load(slot, memory_order::acquire, memory_scope::device));
      return static_cast<std::uint32_t>(entry);
    }
  }

  /// The first id under `hash` that `is_wanted`, or `no_id`. Nothing may be inserted meanwhile.
  template <class IsWanted>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t find(std::uint64_t hash, IsWanted is_wanted) const {
    for (probe at = start(hash); slots[at.slot] != empty; at.slot = after(at.slot)) {
      const auto id = static_cast<std::uint32_t>(slots[at.slot]);
      if (slots[at.slot] >> 32U == at.tag && is_wanted(id)) return id;
    }
    return no_id;
  }

  /// Where `next` stopped. If another thread was quicker, the probe goes on with its entry.
  template <class Context>
  VYRE_HOST_DEVICE bool try_insert(Context& ctx, probe at, std::uint32_t id,
                                   memory_order order = memory_order::relaxed) const {
    return ctx.atomic_compare_exchange(slots + at.slot, empty, std::uint64_t{at.tag} << 32U | id,
                                       order, memory_scope::device) == empty;
  }

  /// For an id whose key is known to be absent.
  template <class Context>
  VYRE_HOST_DEVICE void insert_distinct(Context& ctx, std::uint64_t hash, std::uint32_t id) const {
    probe at = start(hash);
    while (next(ctx, at) != no_id || !try_insert(ctx, at, id)) {
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t after(std::uint64_t slot) const {
    return slot + 1 == size ? 0 : slot + 1;
  }
};

}  // namespace vyre::detail
