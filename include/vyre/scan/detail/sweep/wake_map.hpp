// The cells of the text in which a sleeping sweep has to wake. A row of the map is for some
// literals, and the filter fills it; or for the bytes that a gap refuses, and the first sweep that
// needs a cell looks at it for all the others.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/scan/detail/matches/work_counters.hpp>
#include <vyre/scan/detail/tables/sweep_tables.hpp>
#include <vyre/scan/detail/text/text_view.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

struct wake_map {
  std::uint32_t cell_shift;
  /// A refusal row has the cells with such a byte, and the row after it those that have none.
  vyre::detail::bit_rows rows;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t cell_of(std::uint64_t place) const {
    return static_cast<std::uint32_t>(place >> cell_shift);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t begin_of(std::uint32_t cell) const {
    return std::uint64_t{cell} << cell_shift;
  }

  /// The first cell from `first` on that wakes one of the `open` sources, or else `end`.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t next_cell(Context& ctx, const text_view& text,
                                                         const work_counters& work,
                                                         const wake_source* sources,
                                                         std::uint32_t open, std::uint32_t first,
                                                         std::uint32_t end) const {
    // The reach doubles, so that a rare source is not searched far for each cell of a common one.
    for (std::uint32_t reach = vyre::detail::bits_in_word; first < end; reach *= 2) {
      const std::uint32_t near = first + min(reach, end - first);
      std::uint32_t found = near;
      for (std::uint32_t rest = open; rest != 0; rest &= rest - 1) {
        const wake_source own = Context::load_readonly(sources + Context::countr_zero(rest));
        found = rows[own.literal_row].find(ctx, first, found);
        if (own.refusal_row != absent) found = next_refusal(ctx, text, work, own, first, found);
      }
      if (found != near) return found;
      first = near;
    }
    return end;
  }

 private:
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
      work.add_to_filter(ctx, begin_of(1) / sizeof(std::uint64_t));
      (refuses ? refusing : passing).set(ctx, cell);
      if (refuses) return cell;
    }
  }

  // Outside the text it may see a zero that is not there, which only wakes the sweep.
  template <class Context>
  VYRE_HOST_DEVICE bool holds_any(const text_view& text, std::uint32_t cell,
                                  std::uint32_t four_bytes) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    VYRE_ROLLED
    for (std::uint64_t place = begin_of(cell); place < begin_of(cell + 1); place += 16) {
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
