// The text as the kernels see it: a block, a piece of a stream, or the records of a column.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/symbols.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::scan::detail {

using vyre::detail::ceil_div;
using vyre::detail::final_newline;
using vyre::detail::max;
using vyre::detail::min;
using vyre::detail::round_up;
using vyre::detail::symbol_count;
using vyre::detail::text_begin;
using vyre::detail::text_end;

inline constexpr unsigned vector_bytes = sizeof(vector16);

/// A piece of a stream can read this much before its `from`, unless the text begins there.
inline constexpr std::uint32_t history_bytes = 256;
/// The most by which its `to` may lag behind its end.
inline constexpr std::uint32_t most_lag_bytes = 256;

/// Places count from a row-aligned address a little before the text, so that chunks, tiles and rows
/// are aligned whatever the caller's pointer is. The marks stand at `begin - 1` and at `end`.
struct text_view {
  std::uintptr_t origin;  ///< Not a pointer, because nothing may be there.
  std::uint64_t begin;    ///< From 1 to the row size.
  std::uint64_t end;
  /// The scan reports the ends in [from, to). It enters with the state after the symbols before
  /// `from`, and leaves the state after those before `to`. A whole text runs from `begin` to
  /// `end + 1`. If more may follow, `to` is `end - 1`, since the last byte's symbol is not known,
  /// or less for rules that look ahead.
  std::uint64_t from;
  std::uint64_t to;

  static text_view of(const void* data, std::uint64_t size, unsigned row_bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const std::uint64_t begin = (address + row_bytes - 1) % row_bytes + 1;
    return {address - begin, begin, begin + size, begin, begin + size + 1};
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool reports(std::uint64_t place) const {
    return place >= from && place < to;
  }

  /// The same piece with no more than `bytes` of history.
  [[nodiscard]] text_view with_history(std::uint64_t bytes) const {
    if (from - begin <= bytes) return *this;
    return {origin, from - bytes, end, from, to};
  }

  /// Whether these places hold only bytes that stand for themselves, as the last byte may not, and
  /// every end that they find is reported.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_plain(std::uint64_t place, unsigned count) const {
    return place >= from && place + count + 1 < to;
  }

  template <class T>
  [[nodiscard]] VYRE_HOST_DEVICE const T* at(std::uint64_t place) const {
    return reinterpret_cast<const T*>(origin + place);  // NOLINT(performance-no-int-to-ptr)
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_at(std::uint64_t place) const {
    if (place < begin) return text_begin;
    if (place == end) return text_end;
    const unsigned byte = *at<std::uint8_t>(place);
    return byte == '\n' && place + 1 == end ? final_newline : byte;
  }
};

/// A state at either edge of a piece of a stream.
template <class Word>
struct piece_edges {
  const Word* entry = nullptr;  ///< Null where the text begins, or where the history will do.
  Word* exit = nullptr;         ///< Null if no piece will need it.
};

/// The part of both states that begins at `offset`.
template <class T>
piece_edges<T> edges_at(piece_edges<std::byte> edges, std::uint64_t offset) {
  return {edges.entry == nullptr ? nullptr : reinterpret_cast<const T*>(edges.entry + offset),
          edges.exit == nullptr ? nullptr : reinterpret_cast<T*>(edges.exit + offset)};
}

}  // namespace vyre::scan::detail
