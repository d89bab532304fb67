// A stable radix sort of matches by their ids. It does without `bulk`, which a backend may lack and
// a scanner's users need not include.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::perl {

/// For `for_each_index`, by tile. It counts the tile's digits, or with `to` it moves its matches.
struct radix_round {
  static constexpr unsigned digit_bits = 7;
  static constexpr std::uint64_t tile_matches = 512;

  span<const match> from;
  unsigned shift;
  std::uint64_t* places;  ///< By digit, and then by tile.
  match* to;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t tiles() const {
    return ceil_div(from.size(), tile_matches);
  }

  VYRE_HOST_DEVICE void operator()(std::uint64_t tile) const {
    const std::uint64_t first = tile * tile_matches;
    for (const match& each : from.subspan(first, min(tile_matches, from.size() - first))) {
      const std::uint64_t place =
          places[(each.id >> shift) % (1U << digit_bits) * tiles() + tile]++;
      if (to != nullptr) to[place] = each;
    }
  }
};

template <class Policy, class Backend>
buffer<match> sorted_by_id(const Backend& backend, buffer<match> list, std::uint32_t highest_id) {
  buffer<match> next{backend, highest_id != 0 ? list.size() : 0};
  for (unsigned shift = 0; !next.empty() && highest_id >> shift != 0;
       shift += radix_round::digit_bits) {
    radix_round round{list.view(), shift, nullptr, nullptr};
    auto counts =
        vyre::detail::filled<std::uint64_t>(backend, round.tiles() << radix_round::digit_bits, 0);
    round.places = counts.data();
    for_each_index<Policy>(backend, round.tiles(), round);
    running_counts sums = sum_up<Policy>(backend, counts.size(), stored_counts{counts.data()});
    for_each_index<Policy>(backend, round.tiles(),
                           radix_round{list.view(), shift, sums.before.data(), next.data()});
    std::swap(list, next);
  }
  return list;
}

}  // namespace vyre::scan::detail::perl
