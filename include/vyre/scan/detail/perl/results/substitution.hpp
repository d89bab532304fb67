// A text with its matches replaced. The matches that win form a chain, in which each leads to the
// first that starts at its end or later.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>
#include <vyre/scan/detail/tables/perl_tables.hpp>

namespace vyre::scan::detail::perl {

/// The matches of all rules, or their winners, by record, start and id.
struct ordered_matches {
  subjects input;
  table_arrays found;
  const std::uint64_t* order;  ///< Null if only one rule has any.
  std::uint64_t count;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t operator[](std::uint64_t index) const {
    return order == nullptr ? index : order[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t record_of(std::uint64_t index) const {
    return found.records == nullptr ? 0 : found.records[(*this)[index]];
  }

  /// For the index past the last, the end of the text.
  [[nodiscard]] VYRE_HOST_DEVICE const std::uint8_t* start_of(std::uint64_t index) const {
    if (index == count) return input.text.at<std::uint8_t>(input.text.end);
    return input[record_of(index)].bytes + found.spans[(*this)[index]].start;
  }

  [[nodiscard]] VYRE_HOST_DEVICE const std::uint8_t* end_of(std::uint64_t index) const {
    return input[record_of(index)].bytes + found.spans[(*this)[index]].end;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t next_after(std::uint64_t index) const {
    const std::uint8_t* const end = end_of(index);
    if (start_of(index + 1) >= end) return index + 1;
    return vyre::detail::partition_point<std::uint64_t>(
        index + 1, count, [&](std::uint64_t each) { return start_of(each) < end; });
  }
};

/// A round of pointer jumping: the winners that are known mark those as far on again.
struct mark_winners {
  ordered_matches matches;
  const std::uint64_t* jumps;  ///< Null in the first round, which marks only the first match.
  std::uint64_t* longer_jumps;
  std::uint32_t* wins;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    if (jumps == nullptr) {
      longer_jumps[index] = matches.next_after(index);
      wins[index] = index == 0 ? 1 : 0;
      return;
    }
    const std::uint64_t next = jumps[index];
    longer_jumps[index] = next == matches.count ? next : jumps[next];
    if (next != matches.count && vyre::detail::relaxed::load(ctx, wins + index) != 0)
      vyre::detail::relaxed::store(ctx, wins + next, 1U);
  }
};

struct count_winner {
  const std::uint32_t* wins;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t index) const { return wins[index]; }
};

struct keep_winner {
  const std::uint64_t* order;
  const std::uint64_t* winners_before;
  std::uint64_t* kept;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    if (winners_before[index] != winners_before[index + 1])
      kept[winners_before[index]] = order[index];
  }
};

/// A row for each winner: its template, filled in.
struct replacement_rows {
  ordered_matches winners;
  span<const std::uint64_t> rule_firsts;
  template_tables templates;

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_piece(std::uint64_t row, Visit visit) const {
    const std::uint64_t own = winners[row];
    const auto rule = vyre::detail::partition_point<std::uint64_t>(
        0, rule_firsts.size() - 2,
        [&](std::uint64_t each) { return rule_firsts[each + 1] <= own; });
    const std::uint8_t* const subject_bytes = winners.input[winners.record_of(row)].bytes;
    for (std::uint64_t at = templates.first_parts[rule]; at < templates.first_parts[rule + 1];
         ++at) {
      const template_part part = templates.parts[at];
      visit(templates.text + part.first, part.size);
      if (part.group == absent) continue;
      const group_span taken = winners.found.group_of(own, part.group);
      if (taken.took_part()) visit(subject_bytes + taken.start, taken.end - taken.start);
    }
  }
};

/// Row 0 is the text before the first winner, and each other a replacement with the text after it.
struct substituted_rows {
  replacement_rows replacements;

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_piece(std::uint64_t row, Visit visit) const {
    const ordered_matches& winners = replacements.winners;
    if (row != 0) replacements.for_each_piece(row - 1, visit);
    const std::uint8_t* const gap =
        row == 0 ? winners.input.text.at<std::uint8_t>(winners.input.text.begin)
                 : winners.end_of(row - 1);
    visit(gap, static_cast<std::uint64_t>(winners.start_of(row) - gap));
  }
};

/// A record begins as far before its first winner as it did.
struct place_record {
  ordered_matches matches;
  const std::uint64_t* row_offsets;
  std::uint64_t* record_offsets;

  VYRE_HOST_DEVICE void operator()(std::uint64_t record) const {
    const auto index = vyre::detail::partition_point<std::uint64_t>(
        0, matches.count, [&](std::uint64_t each) { return matches.record_of(each) < record; });
    const std::uint8_t* const begin = record == matches.input.count
                                          ? matches.start_of(matches.count)
                                          : matches.input[static_cast<std::uint32_t>(record)].bytes;
    record_offsets[record] =
        row_offsets[index + 1] - static_cast<std::uint64_t>(matches.start_of(index) - begin);
  }
};

}  // namespace vyre::scan::detail::perl
