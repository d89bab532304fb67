// The starts at which each rule may match, as stretches in ascending order. There is one for each
// end of its widened pattern, and it reaches back as far as the rule's lead allows.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/perl/text/subjects.hpp>
#include <vyre/scan/detail/tables/widened_rules.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::perl {

/// Where one rule's stretches lie among those of all.
struct stretch_list {
  /// The `first` of a rule that may match anywhere.
  static constexpr std::uint64_t unfiltered = ~std::uint64_t{0};

  std::uint64_t first;
  std::uint64_t end;
};

struct candidates {
  const stretch_list* lists = nullptr;     ///< By rank. It is null if no rule is filtered.
  const start_range* stretches = nullptr;  ///< A rule's do not overlap, and some may be empty.

  [[nodiscard]] candidates from_rule(std::uint64_t first) const {
    return {lists == nullptr ? nullptr : lists + first, stretches};
  }

  /// The first stretch from `from` on and before `end` in which the rule may match. If there is
  /// none, it is the empty one at `end`.
  [[nodiscard]] VYRE_HOST_DEVICE start_range next(std::uint64_t rank, std::uint64_t from,
                                                  std::uint64_t end) const {
    if (lists == nullptr || lists[rank].first == stretch_list::unfiltered) return {from, end};
    const stretch_list own = lists[rank];
    std::uint64_t index = vyre::detail::partition_point(
        own.first, own.end, [&](std::uint64_t each) { return stretches[each].end <= from; });
    VYRE_ROLLED
    for (; index < own.end && stretches[index].from < end; ++index) {
      const start_range found = stretches[index];
      if (found.from != found.end) return {max(found.from, from), min(found.end, end)};
    }
    return {end, end};
  }
};

// A scanner's list has ranks for ids, and ends that count from the first byte of all subjects.
// These two take it sorted by rank and then end.

/// For each rule that the scanner has.
struct find_stretch_list {
  span<const match> sorted;
  const std::uint32_t* scanned_ranks;
  stretch_list* lists;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const auto first_of = [&](std::uint32_t rank) {
      return vyre::detail::partition_point(
          0, sorted.size(), [&](std::uint64_t each) { return sorted[each].id < rank; });
    };
    const std::uint32_t rank = scanned_ranks[index];
    lists[rank] = {first_of(rank), first_of(rank + 1)};
  }
};

/// For each end. It leaves out the starts that the rule's end before it covers, so that the walks
/// of one rule together read the text at most once.
struct find_stretch {
  /// A walk that gets this far gives up, and takes all that it has not ruled out.
  static constexpr std::uint64_t longest_walk = 1U << 13U;

  subjects input;
  span<const match> sorted;
  const rule_lead* leads;
  start_range* stretches;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint32_t rank = sorted[index].id;
    const rule_lead& lead = leads[rank];
    const std::uint64_t place = input.text.begin + sorted[index].end;
    const record_view record = input[input.column.exists() ? input.column.record_of(place - 1) : 0];
    // From here on, offsets count from the record's start.
    const std::uint64_t first_byte = record.first_start - record.number;
    const std::uint64_t end = sorted[index].end - first_byte;
    std::uint64_t lowest = back(end, lead.most);
    if (index != 0 && sorted[index - 1].id == rank && sorted[index - 1].end > first_byte)
      lowest = max(lowest, back(sorted[index - 1].end - first_byte + 1, lead.least));
    std::uint64_t from = max(back(end, lead.least), lowest);
    from = walk(record.bytes, lead.bytes_within, from,
                min(max(back(end, lead.most_within), lowest), from));
    from = walk(record.bytes, lead.bytes_before, from, lowest);
    stretches[index] = {record.first_start + from, record.first_start + back(end + 1, lead.least)};
  }

 private:
  VYRE_HOST_DEVICE static std::uint64_t back(std::uint64_t from, std::uint64_t bytes) {
    return from - min(from, bytes);
  }

  /// Where the run of `bytes` that ends at `from` begins, but no lower than `lowest`.
  VYRE_HOST_DEVICE static std::uint64_t walk(const std::uint8_t* text, const byte_bitmap& bytes,
                                             std::uint64_t from, std::uint64_t lowest) {
    const std::uint64_t stop = max(back(from, longest_walk), lowest);
    VYRE_ROLLED
    for (; from > stop; --from) {
      if (!bytes.has(text[from - 1])) return from;
    }
    return lowest;
  }
};

}  // namespace vyre::scan::detail::perl
