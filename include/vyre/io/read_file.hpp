// Opens a file as a source or reads it whole, decompressing it if its name ends in `.zst`. A
// program that includes this header links libzstd, as the target vyre::io does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/huge_pages.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io {
namespace detail {

/// Appends the bytes of `from` up to its end, but no more than `most`. Returns whether it ended.
inline bool append_from(source& from, std::string& bytes, std::uint64_t most) {
  // Small enough that a part is still in the cache when it is overwritten after `resize`.
  constexpr std::uint64_t part = std::uint64_t{128} << 10U;
  const std::uint64_t expected = from.size().value_or(unlimited);
  for (std::uint64_t offset = 0; offset < most;) {
    const std::uint64_t wanted =
        offset <= expected ? std::min(expected - offset, part - 1) + 1 : part;
    const std::size_t before = bytes.size();
    bytes.resize(before + std::min(wanted, most - offset));
    const source::outcome got = from.read(offset, std::span{bytes}.subspan(before));
    bytes.resize(before + got.bytes);
    offset += got.bytes;
    if (got.ended) return true;
  }
  return false;
}

inline std::string read_whole(source& from, std::string_view place, std::uint64_t max_bytes) {
  try {
    if (const std::uint64_t expected = from.size().value_or(0); expected <= max_bytes) {
      std::string bytes;
      reserve_huge(bytes, expected + 1);
      // One byte more shows whether the limit was passed.
      if (append_from(from, bytes, std::min(max_bytes, unlimited - 1) + 1)) return bytes;
    }
  } catch (const std::bad_alloc&) {
    throw error{errc::out_of_memory, place, "it does not fit in memory",
                "free some memory, or split the input"};
  }
  throw error{errc::out_of_budget, place,
              "it holds more than the " + std::to_string(max_bytes) + " bytes that fit in memory",
              "allow more memory, or split the input"};
}

}  // namespace detail

enum class decoding { none, decompress, text };

/// The bytes of `path`, or of standard input if it is `-`. This and the source's `read` throw
/// errc::io.
[[nodiscard]] std::unique_ptr<source> open_file(const std::string& path,
                                                decoding wanted = decoding::decompress);

/// All that `open_file(path)` gives. Throws errc::io if the bytes cannot all be read, and
/// errc::out_of_budget if, once decompressed, there are more than `max_bytes`.
[[nodiscard]] inline std::string read_file(const std::string& path,
                                           std::uint64_t max_bytes = unlimited) {
  return detail::read_whole(*open_file(path), path, max_bytes);
}

}  // namespace vyre::io
