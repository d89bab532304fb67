// Two ways to bring a row of its chunk to each thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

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
