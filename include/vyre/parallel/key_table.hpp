// A concurrent table from keys of any length to a few cells each, which start as zeros. It hashes
// its keys, or has a slot for every possible one if those are few. Nothing is ever moved.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_set.hpp>

namespace vyre::detail {

/// A key is a sequence of units, each below 2^32 - 1. The first is at hand, and each call of
/// `next()` on a copy of `rest` gives another.
template <class Rest>
struct table_key {
  std::uint32_t first;
  Rest rest;
};

/// The units after the first, of a key that a table holds.
struct stored_units {
  const std::uint32_t* cells;

  VYRE_HOST_DEVICE std::uint32_t next() { return *cells++ - 1; }
};

/// Linear probing. A slot holds each unit plus one, and then the payload. Threads claim its units
/// one by one, and leave at the first that differs, so a slot ends up with one thread's whole key.
struct key_table {
  std::uint32_t* cells = nullptr;
  std::uint32_t slots = 0;
  std::uint16_t units = 0;  ///< 0 if the table is direct: a key is one unit, the slot's number.
  std::uint16_t width = 0;  ///< The cells of a slot.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* payload(std::uint32_t slot) const {
    return slot_at(slot) + units;
  }

  [[nodiscard]] VYRE_HOST_DEVICE table_key<stored_units> key_at(std::uint32_t slot) const {
    return {units == 0 ? slot : *slot_at(slot) - 1, {slot_at(slot) + 1}};
  }

  /// The key's slot or `no_id`, while no thread inserts. One slot must be empty.
  template <class Rest>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t find(const table_key<Rest>& key) const {
    if (units == 0) return key.first;
    for (std::uint32_t slot = home_of(key);; slot = after(slot)) {
      const std::uint32_t* const held = slot_at(slot);
      if (*held == 0) return no_id;
      bool is_same = *held == key.first + 1;
      Rest rest = key.rest;
      for (unsigned unit = 1; is_same && unit < units; ++unit)
        is_same = held[unit] == rest.next() + 1;
      if (is_same) return slot;
    }
  }

  /// The key's slot, which it claims if it has none, or `no_id` after `most_probes` of others.
  template <class Context, class Rest>
  VYRE_HOST_DEVICE std::uint32_t insert(Context& ctx, const table_key<Rest>& key,
                                        std::uint32_t most_probes = UINT32_MAX) const {
    if (units == 0) return key.first;
    for (std::uint32_t slot = home_of(key); most_probes-- != 0; slot = after(slot)) {
      std::uint32_t* const held = slot_at(slot);
      bool is_own = claim(ctx, held, key.first + 1);
      Rest rest = key.rest;
      for (unsigned unit = 1; is_own && unit < units; ++unit)
        is_own = claim(ctx, held + unit, rest.next() + 1);
      if (is_own) return slot;
    }
    return no_id;
  }

  /// Only for emptying the whole table, since it cuts the paths of other keys.
  VYRE_HOST_DEVICE void clear(std::uint32_t slot) const {
    VYRE_ROLLED
    for (unsigned cell = 0; cell < width; ++cell) slot_at(slot)[cell] = 0;
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* slot_at(std::uint32_t slot) const {
    return cells + std::uint64_t{slot} * width;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t after(std::uint32_t slot) const {
    return slot + 1 == slots ? 0 : slot + 1;
  }

  /// It keeps the order of the hashes, so a pass over one table reads another in order too.
  template <class Rest>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t home_of(table_key<Rest> key) const {
    std::uint64_t hash = key.first;
    VYRE_ROLLED
    for (unsigned unit = 0; unit < units; ++unit)
      hash = mix_bits(unit == 0 ? hash : hash + key.rest.next());
    return static_cast<std::uint32_t>((hash >> 32U) * slots >> 32U);
  }

  /// A claimed cell never changes, so a stale look can only miss a claim.
  template <class Context>
  VYRE_HOST_DEVICE static bool claim(Context& ctx, std::uint32_t* cell, std::uint32_t value) {
    std::uint32_t held = ctx.atomic_load(cell, memory_order::relaxed, memory_scope::block);
    if (held == 0)
      held =
          ctx.atomic_compare_exchange(cell, 0, value, memory_order::relaxed, memory_scope::device);
    return held == 0 || held == value;
  }
};

}  // namespace vyre::detail
