// The two stages between a file's stored bytes and its text. Each learns what to do from the first
// bytes that it reads, and holds those back only while they could still be a magic number or a
// mark.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <vyre/io/detail/compression.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

/// How much of a file's start `stored_format` looks at.
inline constexpr std::size_t head_bytes = 64;

/// The format of the file at `path` that starts with `head`, or null if it is plain.
[[nodiscard]] const compression* stored_format(std::string_view head, std::string_view path);

/// What `stored` decompresses to, or its own bytes if it is plain. Its `read` throws errc::io, at
/// `path`, for a cut or corrupt stream.
[[nodiscard]] std::unique_ptr<source> decompressed(std::unique_ptr<source> stored,
                                                   std::string path);

/// `bytes` less a byte order mark, in UTF-8 if the mark is of another encoding. What is malformed
/// in that encoding becomes U+FFFD.
[[nodiscard]] std::unique_ptr<source> decoded(std::unique_ptr<source> bytes, std::string path);

}  // namespace vyre::io::detail
