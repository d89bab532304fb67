// How a rule is named inside the engines, and how a match is packed while it waits to be sorted.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// A rank is an id's place among the program's ids.
inline constexpr unsigned rank_bits = 20;
inline constexpr std::uint32_t rank_mask = (1U << rank_bits) - 1;

/// A match is packed within its tile: the offset of its end above the rank. That sorts as matches
/// do.
inline constexpr std::uint32_t max_tile_bytes = 1U << (32 - rank_bits);

VYRE_HOST_DEVICE constexpr std::uint32_t pack_match(std::uint32_t offset, std::uint32_t rank) {
  return offset << rank_bits | rank;
}

/// What an accepting state reports.
struct report {
  static constexpr std::uint32_t single_match_flag = 1U << 30;
  static constexpr std::uint32_t looks_ahead_flag = 1U << 31;

  std::uint32_t code;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rank() const { return code & rank_mask; }
  [[nodiscard]] VYRE_HOST_DEVICE bool single_match() const {
    return (code & single_match_flag) != 0;
  }
  /// The symbols read past the end of the match: 0 or 1.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t delay() const { return code / looks_ahead_flag; }
};

}  // namespace vyre::scan::detail
