// Compressed bytes for the tests of the readers. The command's tests hold the encoders and decoders
// against other programs.
#pragma once

#include <array>
#include <cstddef>
#include <random>
#include <span>
#include <string>
#include <string_view>

#include <vyre/io/detail/compression.hpp>

namespace vyre::test {

inline constexpr std::array extensions{".gz", ".xz", ".bz2", ".zst"};

/// With one value it compresses to almost nothing, and with 256 not at all.
inline std::string random_bytes(std::size_t size, unsigned values) {
  std::minstd_rand random{size};
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % values);
  return bytes;
}

inline std::string pack(std::string_view extension, std::string_view bytes) {
  const auto encoder = io::detail::compression_named(extension)->make_encoder();
  std::string packed;
  for (bool ended = false; !ended;) {
    std::array<char, 4096> part{};
    std::span<char> room = part;
    ended = encoder->step(bytes, room, true);
    packed.append(part.data(), room.data());
  }
  return packed;
}

}  // namespace vyre::test
