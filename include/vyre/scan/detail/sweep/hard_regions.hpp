// Where each filtered rule is *hard*: verifying it there costs more than a sweep, which therefore
// finds its matches instead.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

struct stretch {
  std::uint64_t begin;
  std::uint64_t end;
};

struct region_range {
  std::uint32_t first;
  std::uint32_t end;
};

struct hard_regions {
  std::uint32_t region_shift;
  std::uint32_t first;  ///< A stream's history counts as part of this region.
  std::uint32_t last;
  vyre::detail::bit_rows by_rule;
  vyre::detail::bit_row for_any_rule;
  std::uint32_t* counts;  ///< By rule: the regions that were found hard, before any widening.
  std::uint32_t* exist;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t region_of(std::uint64_t place) const {
    return min(max(static_cast<std::uint32_t>(place >> region_shift), first), last);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t begin_of(std::uint32_t region) const {
    return std::uint64_t{region} << region_shift;
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool has(Context& ctx, std::uint32_t rule,
                                          std::uint64_t place) const {
    return by_rule[rule].has(ctx, region_of(place));
  }

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint32_t rule, std::uint32_t first_region,
                            std::uint32_t end_region) const {
    by_rule[rule].set(ctx, first_region, end_region);
    for_any_rule.set(ctx, first_region, end_region);
  }

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint32_t rule, std::uint64_t place) const {
    using namespace vyre::detail;
    const std::uint32_t region = region_of(place);
    const std::uint32_t bit = vyre::detail::bit_of(region);
    if ((relaxed::set_bits(ctx, by_rule[rule].words + word_of(region), bit) & bit) != 0) return;
    for_any_rule.set(ctx, region);
    relaxed::add(ctx, counts + rule, 1U);
    relaxed::store(ctx, exist, 1U);
  }

  /// Whether the rule has been hard so often that verifying has cost it as much as a whole sweep.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool is_everywhere(Context& ctx, std::uint32_t rule) const {
    return vyre::detail::relaxed::load(ctx, counts + rule) > most_apart<Context>();
  }

  /// Whether the rule is sure to be swept at `place`. It may miss what another block has just
  /// found.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool covers(Context& ctx, std::uint32_t rule,
                                             std::uint64_t place) const {
    const std::uint32_t count =
        ctx.atomic_load(counts + rule, memory_order::relaxed, memory_scope::block);
    return count != 0 && (count > most_apart<Context>() || has(ctx, rule, place));
  }

  /// The first hard part of `within`, or an empty one. `within` is not empty.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE stretch first_stretch(Context& ctx, std::uint32_t rule,
                                                       stretch within) const {
    const std::uint32_t end = region_of(within.end - 1) + 1;
    const std::uint32_t hard = by_rule[rule].find(ctx, region_of(within.begin), end);
    if (hard == end) return {within.end, within.end};
    const std::uint32_t easy = by_rule[rule].find(ctx, hard, end, false);
    return {max(begin_of(hard), within.begin), min(begin_of(easy), within.end)};
  }

  /// A lone lane has a smaller budget, and widens a stretch in less time.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t most_apart() const {
    return max((last - first) / (Context::lanes == 1 ? 4 : 16), 4U);
  }
};

}  // namespace vyre::scan::detail
