// The spots of the text in which a sleeping sweep has to wake. A row of the map has a bit for each
// cell of 32 spots. It is for some literals, and the filter fills it; or for the bytes that a gap
// refuses, and the first sweep that needs a cell looks at it for all the others.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/matches/work_counters.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>
#include <vyre/scan/detail/text/text_view.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

struct wake_map {
  static constexpr unsigned spot_bits = 5;

  std::uint32_t cell_shift;
  /// A refusal row has the cells with such a byte, and the row after it those that have none.
  vyre::detail::bit_rows rows;
  vyre::detail::bit_row used_rows;  ///< Those of literals that are anywhere in the text.
  /// By a hash of a literal row and a cell: a bit for each spot. Whole rows would be too large, and
  /// a collision only wakes a sweep in vain.
  std::uint32_t* spots;
  std::uint32_t spot_words;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t spot_of(std::uint64_t place) const {
    return place >> (cell_shift - spot_bits);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t begin_of(std::uint64_t spot) const {
    return spot << (cell_shift - spot_bits);
  }

  /// Of a row. It is what a search costs.
  [[nodiscard]] VYRE_HOST_DEVICE static std::uint64_t words_between(std::uint64_t first_spot,
                                                                    std::uint64_t last_spot) {
    return ((last_spot - first_spot) >> spot_bits) / vyre::detail::bits_in_word + 1;
  }

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint32_t row, std::uint64_t place) const {
    const std::uint64_t spot = spot_of(place);
    // Nothing waits for these, as it would for a look at the words.
    vyre::detail::relaxed::set_bits(ctx, rows[row].words + vyre::detail::word_of(cell_of(spot)),
                                    vyre::detail::bit_of(cell_of(spot)));
    vyre::detail::relaxed::set_bits(ctx, spots_in(row, cell_of(spot)), 1U << spot % cell_spots);
    used_rows.set(ctx, row);
  }

  /// Whether the text has a literal of each of the `needed` sources.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool has_all(Context& ctx, const wake_source* sources,
                                              std::uint32_t needed) const {
    for (; needed != 0; needed &= needed - 1) {
      if (!used_rows.has(ctx, sources[Context::countr_zero(needed)].literal_row)) return false;
    }
    return true;
  }

  /// The first spot by which a literal of each has come, from `first` on; or else `end`.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t spot_with_all(Context& ctx,
                                                             const wake_source* sources,
                                                             std::uint32_t needed,
                                                             std::uint64_t first,
                                                             std::uint64_t end) const {
    std::uint64_t last = first;
    for (; needed != 0 && last != end; needed &= needed - 1) {
      const std::uint32_t row = sources[Context::countr_zero(needed)].literal_row;
      last = max(last, next_literal(ctx, row, first, end));
    }
    return last;
  }

  /// How many of `Cells` cells, from all over a text that ends at `end`, have one of the literals.
  template <unsigned Cells, class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t sample(std::uint32_t row, std::uint64_t end) const {
    constexpr unsigned samples = Cells / vyre::detail::bits_in_word;
    const std::uint64_t words = vyre::detail::word_of(cell_of(spot_of(end))) + 1;
    std::uint32_t count = 0;
    for (unsigned index = 0; index < samples; ++index)
      count += Context::popcount(Context::load_readonly(rows[row].words + index * words / samples));
    return count;
  }

  /// The first spot from `first` on that wakes one of the `open` sources, or else `end`.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t next_spot(Context& ctx, const text_view& text,
                                                         const work_counters& work,
                                                         const wake_source* sources,
                                                         std::uint32_t open, std::uint64_t first,
                                                         std::uint64_t end) const {
    // The reach doubles, so that a rare source is not searched far for each spot of a common one.
    for (std::uint64_t reach = 4 * vyre::detail::bits_in_word * cell_spots; first < end;
         reach *= 2) {
      const std::uint64_t near = first + min(reach, end - first);
      std::uint64_t found = near;
      for (std::uint32_t rest = open; rest != 0 && found != first; rest &= rest - 1) {
        const wake_source& own = sources[Context::countr_zero(rest)];
        found = next_literal(ctx, own.literal_row, first, found);
        if (own.refusal_row == absent || found == first) continue;
        const std::uint64_t cell =
            next_refusal(ctx, text, work, own, cell_of(first), cell_of(found - 1) + 1);
        found = min(found, max(cell * cell_spots, first));
      }
      if (found != near) return found;
      first = near;
    }
    return end;
  }

 private:
  static constexpr std::uint64_t cell_spots = 1U << spot_bits;

  [[nodiscard]] VYRE_HOST_DEVICE static std::uint32_t cell_of(std::uint64_t spot) {
    return static_cast<std::uint32_t>(spot / cell_spots);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* spots_in(std::uint32_t row,
                                                         std::uint32_t cell) const {
    return spots + (std::uint64_t{vyre::detail::hash_of_cell(row, cell)} * spot_words >> 32U);
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t next_literal(Context& ctx, std::uint32_t row, std::uint64_t first,
                                              std::uint64_t end) const {
    const std::uint32_t end_cell = cell_of(end - 1) + 1;
    for (std::uint32_t cell = cell_of(first);; ++cell) {
      cell = rows[row].find(ctx, cell, end_cell);
      if (cell == end_cell) return end;
      const std::uint64_t from = max(cell * cell_spots, first);
      const std::uint32_t ahead = Context::load_readonly(spots_in(row, cell)) >> from % cell_spots;
      if (ahead != 0) return min(from + Context::countr_zero(ahead), end);
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t next_refusal(Context& ctx, const text_view& text,
                                              const work_counters& work, const wake_source& gap,
                                              std::uint32_t cell, std::uint32_t end) const {
    const vyre::detail::bit_row refusing = rows[gap.refusal_row];
    const vyre::detail::bit_row passing = rows[gap.refusal_row + 1];
    for (;; ++cell) {
      cell = passing.find(ctx, cell, end, false);
      if (cell == end || refusing.has(ctx, cell)) return cell;
      const bool refuses = holds_any<Context>(text, cell, gap.refused_bytes);
      work.add_to_filter(ctx, begin_of(cell_spots) / sizeof(std::uint64_t));
      (refuses ? refusing : passing).set(ctx, cell);
      if (refuses) return cell;
    }
  }

  // Outside the text it may see a zero that is not there, which only wakes the sweep.
  template <class Context>
  VYRE_HOST_DEVICE bool holds_any(const text_view& text, std::uint32_t cell,
                                  std::uint32_t four_bytes) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t begin = begin_of(cell * cell_spots);
    VYRE_ROLLED
    for (std::uint64_t place = max(begin, text.begin);
         place < min(begin + begin_of(cell_spots), text.end); place += 16) {
      std::uint64_t zeros = 0;
      VYRE_UNROLL
      for (const std::uint64_t word : unaligned_bytes<2>::at<Context>(text, place).word) {
        VYRE_UNROLL
        for (unsigned index = 0; index < max_refused_bytes; ++index) {
          const std::uint64_t differences = word ^ (four_bytes >> (8 * index) & 0xFFU) * ones;
          zeros |= (differences - ones) & ~differences;
        }
      }
      if ((zeros & ones << 7U) != 0) return true;
    }
    return false;
  }
};

}  // namespace vyre::scan::detail
