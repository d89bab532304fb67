// An index of a growing relation by some of its columns. A key's bucket is a chain of chunks, each
// as large as all before it, so entries never move and most lie in the first two that are tried.
// A delta is added in three phases: count, add the chunks that are missing, and place.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/kernels/growing_relation.hpp>
#include <vyre/parallel/bitset.hpp>

namespace vyre::datalog::detail {

struct bucket_counts {
  std::uint64_t cells;
  std::uint32_t keys;
  std::uint32_t outgrown;
  std::uint32_t is_full;
};

struct bucket_index {
  /// A key's payload.
  enum : std::uint32_t { size, room, latest_chunk, incoming, payload_cells };
  /// What a chunk begins with.
  enum : std::uint32_t { first_entry, chunk_before, header_cells };

  key_table keys;
  std::uint64_t key_room;
  std::uint32_t* outgrown_slots;
  std::uint32_t* arena;
  std::uint32_t arena_room;
  std::uint32_t relation;
  const key_field* key_fields;
  const key_field* entry_fields;
  std::uint32_t columns;
  bit_use bits;
  bool is_regrown;  ///< Then the delta has yet to be counted.
  bucket_counts* counts;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t width() const {
    return columns + (bits == bit_use::mask ? 1 : 0);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* entry(std::uint32_t chunk,
                                                      std::uint32_t index) const {
    while (index < arena[chunk + first_entry]) chunk = arena[chunk + chunk_before];
    return arena + chunk + header_cells + (index - arena[chunk + first_entry]) * width();
  }

  /// Counts or places one word of the delta. Returns `signals`.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t add(Context& ctx, const growing_relation& of, std::uint64_t row,
                                     bool is_counting) const {
    const std::uint32_t mask = of.delta[of.delta.columns - 1][row];
    std::uint32_t bit = 0;
    const auto code_of = [&](std::uint32_t column) {
      return of.delta[column][row] + (column == of.bit_column ? bit : 0);
    };
    std::uint32_t raised = 0;
    // The bits that make an entry each, and those of them that share a key.
    for (std::uint32_t left = bits >= bit_use::in_entry ? mask : 1; left != 0;) {
      std::uint32_t group = bits == bit_use::in_key ? left & (0U - left) : left;
      left ^= group;
      bit = Context::countr_zero(group);
      const std::uint32_t slot =
          keys.insert(ctx, pack_key(key_fields, code_of), is_counting ? most_probes : UINT32_MAX);
      if (is_counting) {
        raised |= slot != no_id ? count(ctx, slot, Context::popcount(group)) : overflow(ctx);
        continue;
      }
      std::uint32_t* const bucket = keys.payload(slot);
      relaxed::store(ctx, bucket + incoming, 0);
      for (std::uint32_t index = relaxed::add(ctx, bucket + size, Context::popcount(group));
           group != 0; group &= group - 1) {
        bit = Context::countr_zero(group);
        std::uint32_t* const cells = entry(bucket[latest_chunk], index++);
        for (std::uint32_t cell = 0; cell < columns; ++cell)
          cells[cell] = code_of(entry_fields[cell].source);
        if (bits == bit_use::mask) cells[columns] = mask;
      }
    }
    return raised;
  }

  /// Gives a bucket room for what is incoming, unless it has it. Returns `signals`.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t add_chunk(Context& ctx, std::uint32_t slot) const {
    std::uint32_t* const bucket = keys.payload(slot);
    const std::uint64_t needed = std::uint64_t{bucket[size]} + bucket[incoming];
    if (needed <= bucket[room]) return 0;
    const std::uint64_t entries = max<std::uint64_t>(needed - bucket[room], bucket[room]);
    const std::uint64_t cells = header_cells + entries * width();
    const std::uint64_t chunk = relaxed::add(ctx, &counts->cells, cells);
    if (chunk + cells > arena_room) return signals::overflowed;
    if (bucket[room] == 0) relaxed::add(ctx, &counts->keys, 1);
    arena[chunk + first_entry] = bucket[room];
    arena[chunk + chunk_before] = bucket[latest_chunk];
    bucket[latest_chunk] = static_cast<std::uint32_t>(chunk);
    bucket[room] = static_cast<std::uint32_t>(min<std::uint64_t>(bucket[room] + entries, none));
    return 0;
  }

 private:
  /// The thread that passes a bucket's room lists it.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t count(Context& ctx, std::uint32_t slot,
                                       std::uint32_t entries) const {
    std::uint32_t* const bucket = keys.payload(slot);
    const std::uint32_t before = relaxed::add(ctx, bucket + incoming, entries);
    const std::uint32_t spare = bucket[room] - bucket[size];
    if (before > spare || before + entries <= spare) return 0;
    const std::uint32_t listed = relaxed::add(ctx, &counts->outgrown, 1);
    if (std::uint64_t{counts->keys} + listed >= key_room) return overflow(ctx);
    outgrown_slots[listed] = slot;
    return signals::outgrown;
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t overflow(Context& ctx) const {
    relaxed::store(ctx, &counts->is_full, 1);
    return signals::overflowed;
  }
};

}  // namespace vyre::datalog::detail
