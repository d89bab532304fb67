// Flag H in a column: of a sorted list, only the first match of each such id in each record stays.
// A hash table finds it, so a long record is no serial task.
#pragma once

#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/text/column_view.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

using vyre::detail::place_among;

/// Open addressing by record and id. A slot holds the lowest index in the list that has its key.
struct earliest_matches {
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  span<const record_match> list;
  span<const std::uint32_t> single_ids;
  span<std::uint64_t> slots;  ///< More than there are matches.

  /// Enters a match.
  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    if (!is_single(index)) return;
    for (std::uint64_t slot = first_slot(index);; slot = next_slot(slot)) {
      std::uint64_t held = vyre::detail::relaxed::load(ctx, &slots[slot]);
      if (held == vacant) {
        held = ctx.atomic_compare_exchange(&slots[slot], vacant, index, memory_order::relaxed,
                                           memory_scope::device);
      }
      if (held == vacant) return;
      if (same_key(held, index)) return lower_to(ctx, &slots[slot], index);
    }
  }

  /// Once all are entered: 1 if the match stays, and otherwise 0.
  VYRE_HOST_DEVICE std::uint64_t operator()(std::uint64_t index) const {
    if (!is_single(index)) return 1;
    std::uint64_t slot = first_slot(index);
    while (!same_key(slots[slot], index)) slot = next_slot(slot);
    return slots[slot] == index ? 1 : 0;
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool is_single(std::uint64_t index) const {
    const std::size_t place = place_among(single_ids, list[index].id);
    return place < single_ids.size() && single_ids[place] == list[index].id;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key(std::uint64_t index) const {
    return std::uint64_t{list[index].record} << 32U | list[index].id;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool same_key(std::uint64_t left, std::uint64_t right) const {
    return key(left) == key(right);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_slot(std::uint64_t index) const {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15U;
    const std::uint64_t mixed = key(index) * golden;
    return (mixed ^ mixed >> 32U) * golden % slots.size();
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t next_slot(std::uint64_t slot) const {
    return slot + 1 == slots.size() ? 0 : slot + 1;
  }
};

struct copy_if_kept {
  const record_match* list;
  const std::uint64_t* kept_before;
  record_match* kept;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    if (kept_before[index] != kept_before[index + 1]) kept[kept_before[index]] = list[index];
  }
};

/// The list less the later matches of `single_ids`. Synchronises once, unless it is empty.
template <class Policy, class Backend>
buffer<record_match> without_repeats(const Backend& backend, buffer<record_match> list,
                                     span<const std::uint32_t> single_ids) {
  if (list.empty()) return list;
  buffer<std::uint64_t> slots{backend, 2 * list.size() + 1};
  backend.fill_bytes(slots.view(), 0xFF);
  const earliest_matches earliest{list.view(), single_ids, slots.view()};
  for_each_index<Policy>(backend, list.size(), earliest);
  const running_counts counts = sum_up<Policy>(backend, list.size(), earliest);
  if (counts.total == list.size()) return list;
  slots = {};
  auto kept = allocate_list<record_match>(backend, counts.total, "the column");
  for_each_index<Policy>(backend, list.size(),
                         copy_if_kept{list.data(), counts.before.data(), kept.data()});
  return kept;
}

}  // namespace vyre::scan::detail
