// From a sorted list of matches for each rule to one for all: rounds that merge neighbouring lists
// of indices, and then a copy in that order.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/detail/perl/results/table_arrays.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail::perl {

/// Each index takes a few places of the output, and finds where they begin in the two lists.
struct merge_round {
  static constexpr std::uint64_t share = 16;

  const match_span* spans;
  const std::uint32_t* records;      ///< Null for a block.
  bool by_end;                       ///< Otherwise the id comes straight after the start.
  const std::uint64_t* rule_firsts;  ///< And the number of all matches.
  std::uint64_t rules;
  std::uint64_t list_rules;   ///< The rules that each list has already.
  const std::uint64_t* from;  ///< Null in the first round.
  std::uint64_t* to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint64_t end = min((index + 1) * share, rule_firsts[rules]);
    for (std::uint64_t place = index * share; place < end;) place = merge_from(place, end);
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t item(std::uint64_t place) const {
    return from == nullptr ? place : from[place];
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_of(std::uint64_t list) const {
    return rule_firsts[min(list * list_rules, rules)];
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool precedes(std::uint64_t place, std::uint64_t other) const {
    const std::uint64_t one = item(place);
    other = item(other);
    if (records != nullptr && records[one] != records[other]) return records[one] < records[other];
    if (spans[one].start != spans[other].start) return spans[one].start < spans[other].start;
    return by_end && spans[one].end < spans[other].end;
  }

  // Up to the end of one pair of lists, which it returns if that comes first. The left wins a tie.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t merge_from(std::uint64_t place,
                                                          std::uint64_t end) const {
    const auto pair = vyre::detail::partition_point<std::uint64_t>(
        0, rules / list_rules / 2,
        [&](std::uint64_t each) { return first_of(2 * each + 2) <= place; });
    const std::uint64_t middle = first_of(2 * pair + 1);
    const std::uint64_t last = first_of(2 * pair + 2);
    const std::uint64_t sum = place + middle;
    auto left = vyre::detail::partition_point<std::uint64_t>(
        max(first_of(2 * pair) + last, sum) - last, min(place, middle),
        [&](std::uint64_t each) { return !precedes(sum - each - 1, each); });
    for (std::uint64_t right = sum - left; place < min(end, last); ++place) {
      const bool takes_right = left == middle || (right != last && precedes(right, left));
      to[place] = item(takes_right ? right++ : left++);
    }
    return place;
  }
};

struct groups_in_order {
  const std::uint64_t* order;
  const std::uint64_t* group_offsets;

  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t index) const {
    return group_offsets[order[index] + 1] - group_offsets[order[index]];
  }
};

/// `to` has its group offsets already.
struct copy_in_order {
  const std::uint64_t* order;
  table_arrays from;
  table_arrays to;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index) const {
    const std::uint64_t own = order[index];
    to.spans[index] = from.spans[own];
    if (to.records != nullptr) to.records[index] = from.records[own];
    if (to.groups == nullptr) return;
    const group_span* source = from.groups + from.group_offsets[own];
    for (std::uint64_t at = to.group_offsets[index]; at < to.group_offsets[index + 1]; ++at)
      to.groups[at] = *source++;
  }
};

}  // namespace vyre::scan::detail::perl
