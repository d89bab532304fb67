// Opens a file as a source or reads it whole. gzip, xz, bzip2 and Zstandard are known by their
// content, and decompressed. A program that calls these links vyre::io.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/core/memory_resource.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io {

/// How far a file's bytes are decoded. Each step includes the one before.
enum class decoding {
  none,        ///< The stored bytes.
  decompress,  ///< What a compressed file holds.
  /// Less a byte order mark. UTF-16 or UTF-32 that has one becomes UTF-8, with U+FFFD for what is
  /// malformed.
  text,
};

/// The bytes of `path`, or of standard input if it is `-`. It does not wait for a pipe. A regular
/// file has a `size` unless it must be decompressed or converted. This and the source's `read`
/// throw errc::io, also for a cut or corrupt stream and for a file that shrinks.
[[nodiscard]] std::unique_ptr<source> open_file(const std::string& path,
                                                decoding wanted = decoding::decompress);

/// All that `open_file(path)` gives. Throws errc::io if the bytes cannot all be read, and
/// errc::out_of_budget if, once decompressed, there are more than `max_bytes`.
[[nodiscard]] std::string read_file(const std::string& path, std::uint64_t max_bytes = unlimited);

namespace detail {

/// Appends the bytes of `from` up to its end, but no more than `most`. Returns whether it ended.
bool append_from(source& from, std::string& bytes, std::uint64_t most);

/// As `read_file`, with errors at `place`.
std::string read_whole(source& from, std::string_view place, std::uint64_t max_bytes);

}  // namespace detail
}  // namespace vyre::io
