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
#include <vyre/runtime/detail/newlines.hpp>

namespace vyre::cli {

struct newline_index {
  static constexpr std::size_t tile_bytes = vyre::detail::newline_tile_bytes;

  std::string_view text{};
  std::span<const std::uint32_t> by_tile{};  ///< For the whole tiles of `text`, or empty.

  /// `part` need not lie in `text`.
  [[nodiscard]] std::uint64_t count(std::string_view part) const {
    const std::less<> is_below;
    if (by_tile.empty() || part.size() < 2 * tile_bytes || is_below(part.data(), text.data()) ||
        is_below(text.data() + text.size(), part.data() + part.size())) {
      return vyre::detail::count_newlines(part);
    }
    const auto offset = static_cast<std::size_t>(part.data() - text.data());
    const std::size_t first = vyre::detail::ceil_div(offset, tile_bytes);
    const auto tiles = by_tile.subspan(first, ((offset + part.size()) / tile_bytes) - first);
    const std::size_t head = (first * tile_bytes) - offset;
    return vyre::detail::count_newlines(part.substr(0, head)) +
           std::accumulate(tiles.begin(), tiles.end(), std::uint64_t{0}) +
           vyre::detail::count_newlines(part.substr(head + (tiles.size() * tile_bytes)));
  }
};

}  // namespace vyre::cli
