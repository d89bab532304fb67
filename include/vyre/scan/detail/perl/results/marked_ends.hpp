// From the marks of some ids' ends to what a scanner gives: a list, counts, or the rules that fire.
// Each is a body for `for_each_index`.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/scan/detail/matches/fired_sink.hpp>
#include <vyre/scan/detail/perl/results/end_marks.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::perl {

using vyre::detail::bits_in_word;
using vyre::detail::place_among;

/// One word of the marks, by its index among those of all rows.
struct marked_word {
  std::uint64_t row;
  std::uint64_t first_start;
  std::uint32_t& bits;

  VYRE_HOST_DEVICE marked_word(const end_marks& marks, std::uint64_t index)
      : row{index / marks.row_words},
        first_start{index % marks.row_words * bits_in_word},
        bits{marks.words[index]} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bits_before(std::uint64_t start) const {
    const std::uint64_t count = start - min(start, first_start);
    return count >= bits_in_word ? bits : bits & ((1U << count) - 1);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t bits_within(start_range starts) const {
    return bits_before(starts.end) & ~bits_before(starts.from);
  }
};

/// Erases the ends that a block or a piece must not report. The first launch finds the earliest end
/// of each id with flag H, and the second `erases`.
struct trim_marks {
  end_marks marks;
  start_range reported;
  span<const std::uint32_t> single_ids;
  piece_edges<bool> have_matched;  ///< By an id's place among those.
  std::uint64_t* first_ends;       ///< By row.
  bool erases;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const marked_word own{marks, index};
    const std::uint32_t bits = own.bits_within(reported);
    if (erases) own.bits = bits;
    if (bits == 0 && own.first_start != 0) return;
    const std::size_t single = place_among(single_ids, marks.ids[own.row]);
    if (single == single_ids.size() || single_ids[single] != marks.ids[own.row]) return;
    if (!erases) {
      if (bits != 0)
        lower_to(ctx, first_ends + own.row, own.first_start + Context::countr_zero(bits));
      return;
    }
    const bool had_matched = have_matched.entry != nullptr && have_matched.entry[single];
    const bool matches = first_ends[own.row] < reported.end;
    own.bits = matches && !had_matched ? own.bits_before(first_ends[own.row] + 1) : 0;
    if (own.first_start == 0 && have_matched.exit != nullptr)
      have_matched.exit[single] = had_matched || matches;
  }
};

/// Each index takes a few words of a row.
struct count_marks {
  static constexpr std::uint64_t share = 16;

  end_marks marks;
  span<const std::uint32_t> all_ids;
  std::uint64_t* counts;  ///< By rank.
  std::uint64_t* total;   ///< Or null.

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t row_shares() const {
    return ceil_div(marks.row_words, share);
  }

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const std::uint64_t row = index / row_shares();
    const std::uint64_t first = index % row_shares() * share;
    std::uint64_t count = 0;
    for (std::uint64_t word = first; word < min(first + share, marks.row_words); ++word)
      count += Context::popcount(marks.words[row * marks.row_words + word]);
    if (count == 0) return;
    if (total != nullptr) vyre::detail::relaxed::add(ctx, total, count);
    vyre::detail::relaxed::add(ctx, counts + place_among(all_ids, marks.ids[row]), count);
  }
};

struct add_counts {
  const std::uint64_t* from;
  std::uint64_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t rank) const { to[rank] += from[rank]; }
};

struct fire_marks {
  end_marks marks;
  span<const std::uint32_t> all_ids;
  subjects input;
  fired_sink fired;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const marked_word own{marks, index};
    const std::uint32_t id = marks.ids[own.row];
    for (std::uint32_t bits = own.bits; bits != 0;) {
      const record_view record = input.holder_of(own.first_start + Context::countr_zero(bits));
      fired.fire(ctx, record.number, static_cast<std::uint32_t>(place_among(all_ids, id)), id);
      bits &= ~own.bits_before(record.end_start());
    }
  }
};

/// Each index takes one word of every row. Without a `list` it only counts.
struct list_marks {
  end_marks marks;
  subjects input;
  std::uint64_t first_offset;
  std::uint64_t* ends_before;  ///< By index. It takes the counts, and then gives their sums.
  record_match* list;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    const auto word_of_row = [&](std::uint64_t row) {
      return marks.words[row * marks.row_words + index];
    };
    std::uint32_t in_any_row = 0;
    std::uint64_t count = 0;
    for (std::uint64_t row = 0; row < marks.ids.size(); ++row) {
      in_any_row |= word_of_row(row);
      count += Context::popcount(word_of_row(row));
    }
    if (list == nullptr) ends_before[index] = count;
    if (list == nullptr || count == 0) return;
    record_match* next = list + ends_before[index];
    record_view record = input.holder_of(index * bits_in_word);
    for (; in_any_row != 0; in_any_row &= in_any_row - 1) {
      const unsigned bit = Context::countr_zero(in_any_row);
      const std::uint64_t start = index * bits_in_word + bit;
      while (start >= record.end_start()) record = input[record.number + 1];
      for (std::uint64_t row = 0; row < marks.ids.size(); ++row) {
        if ((word_of_row(row) >> bit & 1U) != 0)
          *next++ = {first_offset + start - record.first_start, marks.ids[row], record.number};
      }
    }
  }
};

/// Two sorted lists that share no id. A block's have `match`es, whose records are not read.
struct merge_ends {
  span<const record_match> one;
  span<const record_match> other;
  bool has_records;
  record_match* merged;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const bool is_of_one = index < one.size();
    const std::uint64_t place = is_of_one ? index : index - one.size();
    const record_match own = (is_of_one ? one : other)[place];
    const span<const record_match> rest = is_of_one ? other : one;
    merged[place + vyre::detail::partition_point(0, rest.size(), [&](std::uint64_t each) {
             if (has_records && rest[each].record != own.record)
               return rest[each].record < own.record;
             return rest[each].end != own.end ? rest[each].end < own.end : rest[each].id < own.id;
           })] = own;
  }
};

}  // namespace vyre::scan::detail::perl
