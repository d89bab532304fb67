// Counts the newlines of a text where it already is, so that line numbers cost the host little.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

inline constexpr std::size_t newline_tile_bytes = 4096;

/// Of every `Stride`th byte.
template <unsigned Stride>
VYRE_HOST_DEVICE std::uint64_t count_newlines(const char* bytes, std::size_t size) {
  // Sums that fit a byte let a CPU compare and add a whole vector at once.
  constexpr std::size_t run = std::size_t{128} * Stride;
  std::uint64_t total = 0;
  for (std::size_t first = 0; first < size; first += run) {
    std::uint8_t sum = 0;
    const std::size_t end = min(first + run, size);
    for (std::size_t index = first; index < end; index += Stride) {
      sum = static_cast<std::uint8_t>(sum + (bytes[index] == '\n' ? 1 : 0));
    }
    total += sum;
  }
  return total;
}

inline std::uint64_t count_newlines(std::string_view text) {
  return count_newlines<1>(text.data(), text.size());
}

/// For as many tiles as there are `counts`. Both are in device memory.
void count_newlines(const any_backend& backend, const char* text, span<std::uint32_t> counts);

/// A warp takes a tile.
struct count_newlines_by_tile {
  const char* text;
  span<std::uint32_t> counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t share =
        ceil_div(std::uint64_t{counts.size()}, ctx.grid_threads() / Context::lanes);
    const std::uint64_t first = ctx.global_thread() / Context::lanes * share;
    for (std::uint64_t tile = first; tile < first + share && tile < counts.size(); ++tile) {
      const auto own = static_cast<std::uint32_t>(count_newlines<Context::lanes>(
          text + (tile * newline_tile_bytes) + ctx.lane(), newline_tile_bytes - ctx.lane()));
      const std::uint32_t all = ctx.reduce_add(own);
      if (ctx.lane() == 0) counts[tile] = all;
    }
  }
};

}  // namespace vyre::detail
