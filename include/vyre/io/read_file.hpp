// Reads a whole file into host memory, decompressing it if its name ends in `.zst`. A program that
// includes this header links libzstd, as the target vyre::io does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <new>
#include <string>
#include <system_error>

#include <vyre/core/error.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/io/detail/byte_source.hpp>
#include <vyre/io/detail/zstd_source.hpp>

namespace vyre::io {
namespace detail {

/// Only a hint: pipes have no size, files in /proc claim 0, and logs grow.
inline std::uint64_t expected_size(const std::string& path) {
  std::error_code failure;
  const std::uint64_t size = path == standard_input ? 0 : std::filesystem::file_size(path, failure);
  return failure ? 0 : size;
}

template <class Source>
std::string read_all(const std::string& path, std::uint64_t expected, std::uint64_t max_bytes) {
  // Small enough that a piece is still in the cache when it is overwritten after `resize`.
  constexpr std::size_t piece = std::size_t{128} << 10U;
  Source source{path};
  std::string bytes;
  if (expected <= max_bytes) bytes.reserve(expected + piece);
  while (std::max<std::uint64_t>(expected, bytes.size()) <= max_bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + piece);
    bytes.resize(size + source.read({bytes.data() + size, piece}));
    if (bytes.size() == size) return bytes;
  }
  throw error{errc::out_of_budget, path,
              "it holds more than the " + std::to_string(max_bytes) + " bytes that fit in memory",
              "allow more memory, or split the input"};
}

}  // namespace detail

/// The bytes of `path`, or of standard input if it is `-`. Throws errc::io if they cannot all be
/// read, and errc::out_of_budget if, once decompressed, there are more than `max_bytes`.
[[nodiscard]] inline std::string read_file(const std::string& path,
                                           std::uint64_t max_bytes = unlimited) {
  try {
    if (path.ends_with(".zst")) return detail::read_all<detail::zstd_source>(path, 0, max_bytes);
    return detail::read_all<detail::file_source>(path, detail::expected_size(path), max_bytes);
  } catch (const std::bad_alloc&) {
    throw error{errc::out_of_memory, path, "it does not fit in memory",
                "free some memory, or split the input"};
  }
}

}  // namespace vyre::io
