// The best rules of each shape, chosen on the device from their counts.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/scorer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce {

/// A rule with its counts, and what shows how clearly it beats the next.
struct ranked_rule {
  induce::shape shape;
  std::uint32_t left;
  std::uint32_t right;
  std::uint32_t positives;
  std::uint32_t negatives;
  std::uint32_t ties;  ///< The rules of its shape with the same two counts, itself included.
  /// Of the rule that is ranked after it in its shape, listed or not. Both are 0 if none is.
  std::uint32_t next_positives;
  std::uint32_t next_negatives;

  friend bool operator==(const ranked_rule&, const ranked_rule&) = default;
};

namespace detail {

/// Better rules have smaller keys, and those without a positive have this or more.
inline constexpr std::uint64_t unranked = std::uint64_t{UINT32_MAX} << 32U;

struct write_rank_keys {
  const std::uint32_t* positives;
  const std::uint32_t* negatives;
  std::uint64_t* keys;
  std::uint32_t* slots;

  VYRE_HOST_DEVICE void operator()(std::uint64_t slot) const {
    keys[slot] = std::uint64_t{~positives[slot]} << 32U | negatives[slot];
    slots[slot] = static_cast<std::uint32_t>(slot);
  }
};

struct count_ranked {
  span<const std::uint32_t> positives;
  std::uint64_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t square = positives.size() / shape_count;
    for (unsigned form = 0; form < shape_count; ++form) {
      std::uint32_t found = 0;
      stride_over(ctx, square, [&](std::uint64_t slot) {
        found += positives[form * square + slot] != 0 ? 1 : 0;
      });
      relaxed::add_from_warp(ctx, counts + form, found);
    }
  }
};

struct write_ranked {
  span<const std::uint64_t> keys;  ///< Of the ranked rules, sorted.
  const std::uint32_t* slots;
  shape form;
  std::uint32_t relations;
  ranked_rule* rules;

  VYRE_HOST_DEVICE void operator()(std::uint64_t place) const {
    const std::uint64_t key = keys[place];
    const std::uint64_t next = place + 1 < keys.size() ? keys[place + 1] : unranked;
    const std::uint64_t ties =
        partition_point(place, keys.size(), [&](std::uint64_t at) { return keys[at] == key; }) -
        partition_point(0, place, [&](std::uint64_t at) { return keys[at] < key; });
    rules[place] = {form,
                    slots[place] / relations,
                    slots[place] % relations,
                    ~static_cast<std::uint32_t>(key >> 32U),
                    static_cast<std::uint32_t>(key),
                    static_cast<std::uint32_t>(ties),
                    ~static_cast<std::uint32_t>(next >> 32U),
                    static_cast<std::uint32_t>(next)};
  }
};

}  // namespace detail

/// Up to `best` rules of each shape in turn, in device memory: by most positives, then fewest
/// negatives, lowest left and lowest right. Rules with no positives are left out. The counts are
/// those of a `scorer`. Synchronises once.
template <backend Backend>
[[nodiscard]] buffer<ranked_rule> rank(const Backend& backend, span<const std::uint32_t> positives,
                                       span<const std::uint32_t> negatives, std::uint64_t best) {
  const trace_range range = backend.trace("vyre::induce::rank");
  const std::uint64_t square = positives.size() / shape_count;
  const auto relations = static_cast<std::uint32_t>(std::sqrt(static_cast<double>(square)));
  if (relations > max_relations || positives.size() != rule_count(relations) ||
      negatives.size() != positives.size()) {
    throw error{errc::invalid_argument, "rank",
                "there are " + std::to_string(positives.size()) + " positive counts and " +
                    std::to_string(negatives.size()) + " negative ones",
                "pass 4 C^2 of each, as a scorer gives them"};
  }
  detail::require_on_device(backend, positives, "positives");
  detail::require_on_device(backend, negatives, "negatives");

  auto on_device = detail::filled<std::uint64_t>(backend, shape_count, 0);
  std::uint64_t ranked[shape_count] = {};
  backend.launch(detail::striding_grid(backend, square),
                 detail::count_ranked{positives, on_device.data()});
  backend.copy_to_host(on_device.view(), ranked);
  std::uint64_t total = 0;
  for (const std::uint64_t count : ranked) total += detail::min(count, best);

  buffer<ranked_rule> rules{backend, total};
  buffer<std::uint64_t> keys{backend, 2 * square};
  buffer<std::uint32_t> slots{backend, 2 * square};
  bulk primitives{backend};
  ranked_rule* next = rules.data();
  for (unsigned form = 0; form < shape_count; ++form) {
    const std::uint64_t listed = detail::min(ranked[form], best);
    if (listed == 0) continue;
    detail::for_each_index(
        backend, square,
        detail::write_rank_keys{positives.data() + form * square, negatives.data() + form * square,
                                keys.data(), slots.data()});
    primitives.sort_by_key(keys.view().first(square), slots.view().first(square),
                           keys.view().subspan(square), slots.view().subspan(square));
    detail::for_each_index(
        backend, listed,
        detail::write_ranked{keys.view().subspan(square, ranked[form]), slots.data() + square,
                             static_cast<shape>(form), relations, next});
    next += listed;
  }
  return rules;
}

}  // namespace vyre::induce
