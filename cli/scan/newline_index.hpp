// Counts newlines on the backend, tile by tile, so that numbering lines is no serial pass over the
// text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>

namespace vyre::cli {

struct newline_index {
  static constexpr std::size_t tile_bytes = 4096;

  std::string_view text{};
  std::span<const std::uint32_t> by_tile{};  ///< For the whole tiles of `text`, or empty.

  /// `part` need not lie in `text`.
  [[nodiscard]] std::uint64_t count(std::string_view part) const {
    const std::less<> is_below;
    if (by_tile.empty() || part.size() < 2 * tile_bytes || is_below(part.data(), text.data()) ||
        is_below(text.data() + text.size(), part.data() + part.size())) {
      return count_directly(part);
    }
    const auto offset = static_cast<std::size_t>(part.data() - text.data());
    const std::size_t first = vyre::detail::ceil_div(offset, tile_bytes);
    const auto tiles = by_tile.subspan(first, ((offset + part.size()) / tile_bytes) - first);
    const std::size_t head = (first * tile_bytes) - offset;
    return count_directly(part.substr(0, head)) +
           std::accumulate(tiles.begin(), tiles.end(), std::uint64_t{0}) +
           count_directly(part.substr(head + (tiles.size() * tile_bytes)));
  }

  /// Of every `Stride`th byte.
  template <unsigned Stride = 1>
  static VYRE_HOST_DEVICE std::uint64_t count_bytes(const char* bytes, std::size_t size) {
    // Sums that fit a byte let a CPU compare and add a whole vector at once.
    constexpr std::size_t run = std::size_t{128} * Stride;
    std::uint64_t total = 0;
    for (std::size_t first = 0; first < size; first += run) {
      std::uint8_t sum = 0;
      const std::size_t end = vyre::detail::min(first + run, size);
      for (std::size_t index = first; index < end; index += Stride) {
        sum = static_cast<std::uint8_t>(sum + (bytes[index] == '\n' ? 1 : 0));
      }
      total += sum;
    }
    return total;
  }

 private:
  static std::uint64_t count_directly(std::string_view part) {
    return count_bytes(part.data(), part.size());
  }
};

/// A warp takes a tile.
struct count_newlines_by_tile {
  const char* text;
  span<std::uint32_t> counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    constexpr std::size_t tile_bytes = newline_index::tile_bytes;
    const std::uint64_t share =
        vyre::detail::ceil_div(std::uint64_t{counts.size()}, ctx.grid_threads() / Context::lanes);
    const std::uint64_t first = ctx.global_thread() / Context::lanes * share;
    for (std::uint64_t tile = first; tile < first + share && tile < counts.size(); ++tile) {
      const auto own = static_cast<std::uint32_t>(newline_index::count_bytes<Context::lanes>(
          text + (tile * tile_bytes) + ctx.lane(), tile_bytes - ctx.lane()));
      const std::uint32_t all = ctx.reduce_add(own);
      if (ctx.lane() == 0) counts[tile] = all;
    }
  }
};

}  // namespace vyre::cli
