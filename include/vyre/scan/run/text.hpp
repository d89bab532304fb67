// The text as the kernels see it, and two ways to bring its rows to a thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/regex/automaton.hpp>

namespace vyre::scan::detail {

inline constexpr unsigned vector_bytes = sizeof(vector16);

/// Places count from a row-aligned address a little before the text, so that chunks, tiles and rows
/// are aligned whatever the caller's pointer is. The marks stand at `begin - 1` and at `end`.
struct text_view {
  const std::uint8_t* bytes;
  std::uint64_t begin;  ///< From 1 to the row size.
  std::uint64_t end;

  static text_view of(const void* data, std::uint64_t size, unsigned row_bytes) {
    const std::uint64_t begin =
        (reinterpret_cast<std::uintptr_t>(data) + row_bytes - 1) % row_bytes + 1;
    return {static_cast<const std::uint8_t*>(data), begin, begin + size};
  }

  /// Whether these places hold only bytes that stand for themselves. The last byte may not.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_plain(std::uint64_t place, unsigned count) const {
    return place >= begin && place + count < end;
  }

  [[nodiscard]] VYRE_HOST_DEVICE const vector16* vectors_at(std::uint64_t place) const {
    return reinterpret_cast<const vector16*>(bytes + (place - begin));
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned symbol_at(std::uint64_t place) const {
    if (place < begin) return regex::detail::text_begin;
    if (place == end) return regex::detail::text_end;
    const unsigned byte = bytes[place - begin];
    return byte == '\n' && place + 1 == end ? regex::detail::final_newline : byte;
  }
};

/// The rows that the threads of a cohort read next: the same offset, each in a chunk of its own.
struct row_request {
  std::uint32_t chunk;
  std::uint32_t chunk_bytes;
  std::uint64_t offset;  ///< Wraps around for rows before the chunk.
  bool wanted;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t place_in(std::uint32_t some_chunk) const {
    return std::uint64_t{some_chunk} * chunk_bytes + offset;
  }
};

/// Loads straight from the text. It suits teams, whose threads all read the same row.
template <class Context, unsigned RowBytes>
class direct_rows {
 public:
  VYRE_HOST_DEVICE direct_rows(Context& /*ctx*/, std::byte* /*shared*/) {}

  VYRE_HOST_DEVICE void fetch(const text_view& text, const row_request& request) {
    if (!request.wanted) return;
    row_ = text.vectors_at(request.place_in(request.chunk));
    ahead_ = Context::load_readonly(row_);
  }

  /// The row's vectors must be asked for in order.
  VYRE_HOST_DEVICE vector16 vector(unsigned index) {
    const vector16 current = ahead_;
    if (index + 1 < RowBytes / vector_bytes) ahead_ = Context::load_readonly(row_ + index + 1);
    return current;
  }

 private:
  const vector16* row_ = nullptr;
  vector16 ahead_{};
};

/// An odd count of vectors between the rows of neighbouring lanes keeps them in different banks.
constexpr unsigned staged_row_vectors(unsigned row_bytes) {
  return row_bytes / vector_bytes | 1U;
}

/// The warp copies its lanes' rows to shared memory together, which turns 32 scattered streams into
/// whole cache lines.
template <class Context, unsigned RowBytes>
class staged_rows {
 public:
  VYRE_HOST_DEVICE staged_rows(Context& ctx, std::byte* shared)
      : ctx_{ctx},
        rows_{reinterpret_cast<vector16*>(shared) + ctx.warp() * Context::lanes * stride} {}

  /// A warp collective.
  VYRE_HOST_DEVICE void fetch(const text_view& text, const row_request& request) {
    constexpr std::uint32_t nothing = ~std::uint32_t{0};
    const std::uint32_t own_chunk = request.wanted ? request.chunk : nothing;
    const unsigned column = ctx_.lane() % vectors;
    ctx_.sync_warp();
    VYRE_UNROLL
    for (unsigned first = 0; first < Context::lanes; first += Context::lanes / vectors) {
      const unsigned owner = first + ctx_.lane() / vectors;
      const std::uint32_t chunk = ctx_.shuffle(own_chunk, owner);
      if (chunk != nothing) {
        ctx_.copy_async(rows_ + owner * stride + column,
                        text.vectors_at(request.place_in(chunk)) + column);
      }
    }
    ctx_.commit_copies();
    ctx_.template wait_copies<0>();
    ctx_.sync_warp();
  }

  VYRE_HOST_DEVICE vector16 vector(unsigned index) { return rows_[ctx_.lane() * stride + index]; }

 private:
  static constexpr unsigned vectors = RowBytes / vector_bytes;
  static constexpr unsigned stride = staged_row_vectors(RowBytes);

  Context& ctx_;
  vector16* rows_;
};

}  // namespace vyre::scan::detail
