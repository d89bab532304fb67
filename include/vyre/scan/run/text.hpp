// The text as the kernels see it, and two ways to bring its rows to a thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/regex/automaton.hpp>

namespace vyre::scan::detail {

inline constexpr unsigned vector_bytes = sizeof(vector16);

/// A piece of a stream can read this much before its `from`, unless the text begins there.
inline constexpr std::uint32_t history_bytes = 256;

/// Places count from a row-aligned address a little before the text, so that chunks, tiles and rows
/// are aligned whatever the caller's pointer is. The marks stand at `begin - 1` and at `end`.
struct text_view {
  std::uintptr_t origin;  ///< Not a pointer, because nothing may be there.
  std::uint64_t begin;    ///< From 1 to the row size.
  std::uint64_t end;
  /// The scan reports the ends in [from, to). It enters with the state after the symbols before
  /// `from`, and leaves the state after those before `to`. A whole text runs from `begin` to
  /// `end + 1`. If more may follow, `to` is `end - 1`, since the last byte's symbol is not known.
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
    if (place < begin) return regex::detail::text_begin;
    if (place == end) return regex::detail::text_end;
    const unsigned byte = *at<std::uint8_t>(place);
    return byte == '\n' && place + 1 == end ? regex::detail::final_newline : byte;
  }
};

/// The rows that the threads of a cohort read next: the same offset, each in a chunk of its own.
struct row_request {
  std::uint32_t chunk;
  std::uint32_t chunk_bytes;
  std::uint64_t offset;  ///< Wraps around for rows before the chunk.
  bool wanted;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t place() const {
    return std::uint64_t{chunk} * chunk_bytes + offset;
  }
};

/// Loads straight from the text. It suits teams, whose threads all read the same row, and takes no
/// memory from the cache.
template <class Context>
class direct_rows {
 public:
  VYRE_HOST_DEVICE direct_rows(Context& /*ctx*/, std::byte* /*shared*/) {}

  VYRE_HOST_DEVICE void fetch(const text_view& text, const row_request& request) {
    if (request.wanted) row_ = text.at<std::byte>(request.place());
  }

  template <class T>
  [[nodiscard]] VYRE_HOST_DEVICE T read(unsigned offset) const {
    return Context::load_readonly(reinterpret_cast<const T*>(row_ + offset));
  }

 private:
  const std::byte* row_ = nullptr;
};

/// An odd count of vectors between the rows of neighbouring lanes keeps them in different banks.
VYRE_HOST_DEVICE constexpr unsigned staged_row_bytes(unsigned row_bytes) {
  return row_bytes | vector_bytes;
}

/// The warp copies its lanes' rows to shared memory together, which turns a scattered stream for
/// each lane into whole cache lines.
template <class Context, unsigned RowBytes>
class staged_rows {
 public:
  VYRE_HOST_DEVICE staged_rows(Context& ctx, std::byte* shared)
      : ctx_{ctx}, own_row_{shared + ctx.thread() * stride} {}

  /// A warp collective.
  VYRE_HOST_DEVICE void fetch(const text_view& text, const row_request& request) {
    constexpr std::uint32_t nothing = ~std::uint32_t{0};
    const std::uint32_t own_chunk = request.wanted ? request.chunk : nothing;
    const unsigned column = ctx_.lane() % vectors * vector_bytes;
    std::byte* to = own_row_ - (ctx_.lane() - ctx_.lane() / vectors) * stride + column;
    text_view shifted{};
    shifted.origin = text.origin + request.offset + column;
    ctx_.sync_warp();
    VYRE_UNROLL
    for (unsigned first = 0; first < Context::lanes; first += Context::lanes / vectors) {
      const std::uint32_t chunk = ctx_.shuffle(own_chunk, first + ctx_.lane() / vectors);
      const auto* from = shifted.at<vector16>(std::uint64_t{chunk} * request.chunk_bytes);
      if (chunk != nothing) ctx_.copy_async(reinterpret_cast<vector16*>(to + first * stride), from);
    }
    ctx_.commit_copies();
    ctx_.template wait_copies<0>();
    ctx_.sync_warp();
  }

  template <class T>
  [[nodiscard]] VYRE_HOST_DEVICE T read(unsigned offset) const {
    return *reinterpret_cast<const T*>(own_row_ + offset);
  }

 private:
  static constexpr unsigned vectors = RowBytes / vector_bytes;
  static constexpr unsigned stride = staged_row_bytes(RowBytes);

  Context& ctx_;
  std::byte* own_row_;
};

}  // namespace vyre::scan::detail
