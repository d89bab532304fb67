// Between words and rows: a table of words laid out as columns, and sorted rows packed into words.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/datalog/detail/kernels/packed_key.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/column_store.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/parallel/warp_segments.hpp>

namespace vyre::datalog::detail {

/// The least and greatest code in the first column of some words.
struct code_extent {
  std::uint32_t inverted_least;
  std::uint32_t most;
};

/// A warp takes each tile of slots, and keeps to the words whose first column is from `low` to
/// `high`. Without `rows` it counts them. With them, `tile_rows` holds the counts' prefix sums.
struct expand_words {
  static constexpr std::uint32_t tile_slots = 512;

  key_table words;
  const key_field* fields;
  std::uint32_t bit_column;
  std::uint32_t low;
  std::uint32_t high;
  std::uint64_t* tile_rows;
  code_extent* extent;  ///< Or null.
  column_set rows;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t tiles() const {
    return ceil_div(words.slots, tile_slots);
  }

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const warp_set workers = warp_set::of_grid(ctx);
    code_extent seen{};
    for (std::uint32_t tile = workers.warp; tile < tiles(); tile += workers.warps) {
      const bool is_counting = rows.values == nullptr;
      if (!is_counting && tile_rows[tile] == tile_rows[tile + 1]) continue;
      std::uint64_t row = is_counting ? 0 : tile_rows[tile];
      const std::uint64_t end =
          min<std::uint64_t>((tile + std::uint64_t{1}) * tile_slots, words.slots);
      for (std::uint64_t first = std::uint64_t{tile} * tile_slots; first < end;
           first += Context::lanes) {
        const auto slot = static_cast<std::uint32_t>(first);
        const std::uint32_t mask = first + ctx.lane() < end ? mask_at(slot + ctx.lane(), seen) : 0;
        row += is_counting ? Context::popcount(mask) : write(ctx, slot, mask, row);
      }
      if (!is_counting) continue;
      row = ctx.reduce_add(static_cast<std::uint32_t>(row));
      if (ctx.lane() == 0) tile_rows[tile] = row;
    }
    if (extent == nullptr) return;
    seen = {ctx.reduce_max(seen.inverted_least), ctx.reduce_max(seen.most)};
    if (ctx.lane() != 0) return;
    relaxed::raise(ctx, &extent->inverted_least, seen.inverted_least);
    relaxed::raise(ctx, &extent->most, seen.most);
  }

 private:
  VYRE_HOST_DEVICE std::uint32_t mask_at(std::uint32_t slot, code_extent& seen) const {
    const std::uint32_t mask = *words.payload(slot);
    if (mask == 0) return 0;
    std::uint32_t first = 0;
    unpack_key(fields, words.key_at(slot), [&](std::uint32_t column, std::uint32_t code) {
      if (column == 0) first = code;
    });
    seen = {max(seen.inverted_least, ~first), max(seen.most, first)};
    return first >= low && first <= high ? mask : 0;
  }

  /// A warp collective. Returns the number of rows.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t write(Context& ctx, std::uint32_t first_slot, std::uint32_t mask,
                                       std::uint64_t first_row) const {
    if (!ctx.any(mask != 0)) return 0;
    if constexpr (Context::lanes == 1) {
      unpack_key(fields, words.key_at(first_slot), [&](std::uint32_t column, std::uint32_t code) {
        std::uint32_t* to = rows[column] + first_row;
        for (std::uint32_t left = mask; left != 0; left &= left - 1)
          *to++ = code + (column == bit_column ? Context::countr_zero(left) : 0);
      });
      return Context::popcount(mask);
    }
    const warp_segments bits{ctx, Context::popcount(mask)};
    for (std::uint32_t row = 0; row < bits.total(); row += Context::lanes) {
      const segment_item item = bits.item_of(ctx, row);
      const std::uint32_t bit = select_bit<Context>(ctx.shuffle(mask, item.owner), item.rank);
      if (!item.exists) continue;
      unpack_key(fields, words.key_at(first_slot + item.owner),
                 [&](std::uint32_t column, std::uint32_t code) {
                   rows[column][first_row + row + ctx.lane()] =
                       code + (column == bit_column ? bit : 0);
                 });
    }
    return bits.total();
  }
};

/// For `for_each_index`. `rows` are sorted with the bit column last, and `words` has it back in its
/// place. `runs` numbers the words.
struct pack_words {
  column_set rows;
  const std::uint32_t* runs;
  std::uint32_t bit_column;
  column_set words;

  VYRE_HOST_DEVICE void operator()(std::uint64_t row) const {
    const std::uint32_t word = runs[row];
    if (runs[row + 1] == word) return;
    const std::uint32_t last = rows.columns - 1;
    for (std::uint32_t column = 0; column < last; ++column)
      words[column < bit_column ? column : column + 1][word] = rows[column][row];
    words[bit_column][word] = word_of(rows[last][row]) * bits_in_word;
    std::uint32_t mask = 0;
    for (; row < rows.rows && runs[row + 1] == word + 1; ++row) mask |= bit_of(rows[last][row]);
    words[last + 1][word] = mask;
  }
};

}  // namespace vyre::datalog::detail
