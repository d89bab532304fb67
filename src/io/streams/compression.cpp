#include <vyre/io/detail/compression.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <vyre/io/detail/file_source.hpp>

#include "io/streams/codecs.hpp"

namespace vyre::io::detail {
namespace {

constexpr compression gzip{"gzip", compression_extensions[0], true, make_gzip_decoder,
                           make_gzip_encoder};
constexpr compression xz{"xz", compression_extensions[1], false, make_xz_decoder, make_xz_encoder};
constexpr compression bzip2{"bzip2", compression_extensions[2], true, make_bzip2_decoder,
                            make_bzip2_encoder};
constexpr compression zstd{"Zstandard", compression_extensions[3], false, make_zstd_decoder,
                           make_zstd_encoder};

/// Each byte lies between those of `least` and `most`.
struct magic_number {
  const compression* format;
  std::string_view least;
  std::string_view most = least;

  /// As far as both go.
  [[nodiscard]] bool agrees_with(std::string_view bytes) const {
    for (std::size_t index = 0; index < std::min(bytes.size(), least.size()); ++index) {
      if (bytes[index] < least[index] || bytes[index] > most[index]) return false;
    }
    return true;
  }
};

constexpr magic_number magic_numbers[]{
    {&gzip, "\x1F\x8B"},
    {&xz, {"\xFD\x37zXZ\0", 6}},
    // "BZh" could start a text, so the mark of the first block, or of the end, must follow.
    {&bzip2, "BZh11AY&SY", "BZh91AY&SY"},
    {&bzip2, "BZh1\x17\x72\x45\x38\x50\x90", "BZh9\x17\x72\x45\x38\x50\x90"},
    {&zstd, "\x28\xB5\x2F\xFD"},
    {&zstd, "\x50\x2A\x4D\x18", "\x5F\x2A\x4D\x18"},  // A skippable frame, with which pzstd starts.
};

}  // namespace

const compression* compression_named(std::string_view path) {
  const std::string_view extension = compression_extension(path);
  for (const compression* format : {&gzip, &xz, &bzip2, &zstd}) {
    if (extension == format->extension) return format;
  }
  return nullptr;
}

const compression* compression_of(std::string_view bytes) {
  for (const magic_number& magic : magic_numbers) {
    if (bytes.size() >= magic.least.size() && magic.agrees_with(bytes)) return magic.format;
  }
  return nullptr;
}

bool is_partial_magic(std::string_view bytes) {
  return std::ranges::any_of(magic_numbers, [&](const magic_number& magic) {
    return bytes.size() < magic.least.size() && magic.agrees_with(bytes);
  });
}

}  // namespace vyre::io::detail
