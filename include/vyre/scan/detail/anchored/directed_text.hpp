// A text as a search reads it, in either direction.
//
// *Places* ascend in the search's direction from an aligned address, so that chunks are aligned
// whatever the caller's pointer is. Place p lies just before symbol p.
#pragma once

#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/tables/anchored_tables.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan::detail::anchored {

/// How far a search matched: a place above a rank, so that the greater is the better. 0 is no
/// match.
using reach = std::uint64_t;

VYRE_HOST_DEVICE reach make_reach(std::uint64_t place, std::uint32_t rank) {
  return place << rank_bits | (rank_mask - rank);
}
VYRE_HOST_DEVICE std::uint64_t place_of(reach found) {
  return found >> rank_bits;
}
VYRE_HOST_DEVICE std::uint32_t rank_of(reach found) {
  return rank_mask - (static_cast<std::uint32_t>(found) & rank_mask);
}

/// A search loads this many bytes at once, and pauses only at multiples of it.
inline constexpr unsigned word_bytes = 8;

template <class T>
VYRE_HOST_DEVICE const T* at_address(std::uintptr_t address) {
  return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct forward_text {
  std::uintptr_t origin;
  std::uint64_t begin;
  std::uint64_t end;

  static forward_text of(text_span text) {
    const auto address = reinterpret_cast<std::uintptr_t>(text.data());
    const std::uint64_t begin = address % sizeof(vector16);
    return {address - begin, begin, begin + text.size()};
  }

  /// One past the last symbol.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t stop() const { return end + 1; }

  /// Whether these places hold only bytes that stand for themselves. The last byte may not.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_plain(std::uint64_t place, unsigned count) const {
    return place >= begin && place + count < end;
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t word_at(std::uint64_t place) const {
    return Context::load_readonly(at_address<std::uint64_t>(origin + place));
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_at(std::uint64_t place) const {
    if (place == end) return text_end;
    const unsigned byte = *at_address<std::uint8_t>(origin + place);
    return byte == '\n' && place + 1 == end ? final_newline : byte;
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_before(std::uint64_t place) const {
    return place == begin ? text_begin : symbol_at(place - 1);
  }

  [[nodiscard]] VYRE_HOST_DEVICE reach beyond(std::uint32_t /*column*/) const { return 0; }
};

/// A whole text, or one piece of a stream followed by the few bytes that came before it.
struct backward_text {
  /// The bytes that a stream keeps from piece to piece.
  static constexpr unsigned history_bytes = 8;

  std::uintptr_t origin;
  std::uint64_t begin;
  std::uint64_t piece_end;
  std::uint64_t end;
  std::uint64_t top;  ///< The place of offset 0. It is past `end` if a stream's head is gone.
  bool is_last;       ///< Whether the text ends with this piece.
  const std::uint8_t* history;  ///< The symbols from `piece_end` to `end`.
  /// By column: 1 more than the least offset that a search matches from `end`, or 0.
  const std::uint64_t* carried;

  /// `piece` begins at `offset` in its stream.
  static backward_text of(text_span piece, std::uint64_t offset, bool is_last) {
    const auto address = reinterpret_cast<std::uintptr_t>(piece.data()) + piece.size();
    const std::uint64_t begin = (0 - address) % word_bytes;
    const std::uint64_t piece_end = begin + piece.size();
    return {address + begin,
            begin,
            piece_end,
            piece_end + min<std::uint64_t>(offset, history_bytes),
            piece_end + offset,
            is_last,
            nullptr,
            nullptr};
  }

  /// The bytes of a whole text from offset `first` up to `last`, as a text of their own.
  [[nodiscard]] VYRE_HOST_DEVICE backward_text part(std::uint64_t first, std::uint64_t last) const {
    return {origin, top - last, top - first, top - first, top - first, true, nullptr, nullptr};
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t stop() const { return end == top ? end + 1 : end; }

  [[nodiscard]] VYRE_HOST_DEVICE bool is_plain(std::uint64_t place, unsigned count) const {
    return place > begin && place + count <= piece_end;
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t word_at(std::uint64_t place) const {
    const auto word =
        Context::load_readonly(at_address<std::uint64_t>(origin - place - word_bytes));
    const auto low = static_cast<std::uint32_t>(word);
    const auto high = static_cast<std::uint32_t>(word >> 32U);
    return std::uint64_t{Context::permute_bytes(low, high, 0x0123)} << 32U |
           Context::permute_bytes(low, high, 0x4567);
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_at(std::uint64_t place) const {
    if (place == end) return text_begin;
    const unsigned byte = place < piece_end ? *at_address<std::uint8_t>(origin - place - 1)
                                            : history[place - piece_end];
    return byte == '\n' && place == begin && is_last ? final_newline : byte;
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_before(std::uint64_t place) const {
    return place == begin ? text_end : symbol_at(place - 1);
  }

  [[nodiscard]] VYRE_HOST_DEVICE reach beyond(std::uint32_t column) const {
    return carried[column] == 0 ? 0 : make_reach(top - (carried[column] - 1), 0);
  }
};

}  // namespace vyre::scan::detail::anchored
