// A relation while its stratum runs: the words that are *known*, and those that this round's joins
// have found *fresh*. A merge makes the fresh ones known, and lays them out as the next *delta*.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/kernels/packed_key.hpp>
#include <vyre/parallel/column_store.hpp>
#include <vyre/parallel/key_table.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_stack.hpp>

namespace vyre::datalog::detail {

/// What a phase tells the next, or the host.
struct signals {
  enum : std::uint32_t {
    overflowed = 1,  ///< A table is full. The phase is run again with a larger one.
    crowded = 2,     ///< The merge needs more room.
    populous = 4,    ///< So many slots are fresh that listing them in order pays.
    outgrown = 8,    ///< Some buckets need another chunk.
    regrown = 16,    ///< The host has replaced tables, and marked their owners.
  };
};

/// A fuller table than one half is as good as full. This notices without counting.
inline constexpr std::uint32_t most_probes = 256;

struct relation_counts {
  std::uint32_t fresh[2];  ///< Words, in even and in odd rounds.
  std::uint32_t relisted;
  std::uint32_t known;
  std::uint64_t rows;
  std::uint32_t is_full;
};

struct growing_relation {
  key_table known;  ///< Without slots, unless the stratum is recursive.
  key_table fresh;
  std::uint64_t known_room;
  std::uint32_t fresh_room;
  std::uint32_t* fresh_slots;  ///< As many as `delta` has room for.
  column_set delta;            ///< The last column has the masks.
  std::uint64_t* totals;       ///< For each row of an aggregate's demand.
  const key_field* fields;
  std::uint32_t bit_column;
  bool is_regrown;  ///< Then `fresh_slots` is out of date.
  relation_counts* counts;

  [[nodiscard]] VYRE_HOST_DEVICE bool is_populous(std::uint32_t words) const {
    return words > (fresh.units == 0 ? 1U << 12U : 1U << 20U) && words > fresh.slots / 32;
  }

  /// Adds the rows of a word that are not known. Returns the slot if they are its first in this
  /// round, and else `no_id`. Sets `is_full` if there is no room.
  template <class Context, class Key>
  VYRE_HOST_DEVICE std::uint32_t insert(Context& ctx, const Key& key, std::uint32_t mask,
                                        bool& is_full) const {
    mask &= ~known_mask(key);
    if (mask == 0) return no_id;
    const std::uint32_t slot = fresh.insert(ctx, key, most_probes);
    is_full = slot == no_id;
    if (is_full) return no_id;
    std::uint32_t* const held = fresh.payload(slot);
    // Most rows are derived many times, and a look is cheaper than an atomic.
    if ((ctx.atomic_load(held, memory_order::relaxed, memory_scope::block) & mask) == mask)
      return no_id;
    return relaxed::set_bits(ctx, held, mask) == 0 ? slot : no_id;
  }

  template <class Key>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t known_mask(const Key& key) const {
    const std::uint32_t slot = known.slots != 0 ? known.find(key) : no_id;
    return slot != no_id ? *known.payload(slot) : 0;
  }

  /// A warp collective: merges the fresh words from `first` up to `end`.
  template <class Context>
  VYRE_HOST_DEVICE void merge(Context& ctx, std::uint64_t first, std::uint64_t end) const {
    std::uint32_t words = 0;
    std::uint32_t rows = 0;
    for (std::uint64_t row = first + ctx.lane(); row < end; row += Context::lanes) {
      const std::uint32_t slot = fresh_slots[row];
      const table_key<stored_units> key = fresh.key_at(slot);
      const std::uint32_t mask = *fresh.payload(slot);
      std::uint32_t* const held = known.payload(known.insert(ctx, key));
      const std::uint32_t before = *held;
      *held = before | mask;
      words += before == 0 ? 1 : 0;
      rows += Context::popcount(mask);
      unpack_key(fields, key,
                 [&](std::uint32_t column, std::uint32_t code) { delta[column][row] = code; });
      delta[delta.columns - 1][row] = mask;
      if (totals != nullptr) totals[row] = 0;
      fresh.clear(slot);
    }
    relaxed::add_from_warp(ctx, &counts->known, words);
    relaxed::add_from_warp(ctx, &counts->rows, rows);
  }
};

/// The slots that a warp has made fresh, on their way to a relation's list. One atomic for each row
/// of candidates would be more than the device can do on one address.
template <unsigned Lanes>
class slot_pile {
 public:
  static constexpr std::uint32_t room = Lanes == 1 ? 128 : 8 * Lanes;

  VYRE_HOST_DEVICE explicit slot_pile(std::uint32_t* slots) : slots_{slots} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t size() const { return size_; }
  [[nodiscard]] VYRE_HOST_DEVICE bool is_full() const { return size_ > room - Lanes; }

  /// A warp collective, which leaves out `no_id`.
  template <class Context>
  VYRE_HOST_DEVICE void push(Context& ctx, std::uint32_t slot) {
    const auto pushing = ctx.ballot(slot != no_id);
    if (slot != no_id) slots_[size_ + lanes_below(ctx, pushing)] = slot;
    size_ += Context::popcount(pushing);
  }

  /// A warp collective. Lists as many as there is room for, counts all, and returns the new count.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t unload(Context& ctx, const growing_relation& into,
                                        std::uint32_t* count) {
    std::uint32_t first = 0;
    if (ctx.lane() == 0) first = relaxed::add(ctx, count, size_);
    first = ctx.shuffle(first, 0);
    ctx.sync_warp();
    const std::uint32_t end = first + size_;
    for (std::uint32_t row = first + ctx.lane(); row < min(end, into.delta.rows); row += Lanes)
      into.fresh_slots[row] = slots_[row - first];
    ctx.sync_warp();
    size_ = 0;
    return end;
  }

 private:
  std::uint32_t* slots_;
  std::uint32_t size_ = 0;
};

}  // namespace vyre::datalog::detail
