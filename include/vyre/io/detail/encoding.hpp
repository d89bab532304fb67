// The little that readers and writers need to know of UTF-8. Other encodings are left to iconv.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/detail/characters.hpp>

namespace vyre::io::detail {

using vyre::detail::is_control;
using vyre::detail::starts_character;

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

inline bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (vyre::detail::take_code_point(text) == vyre::detail::not_utf8) return false;
  }
  return true;
}

/// For an escape that names a code point.
inline void append_utf8(std::uint32_t code, std::string& out) {
  unsigned tail = 0;
  while (code >= vyre::detail::utf8_starts[tail + 1]) ++tail;
  const std::uint32_t length_mark = tail == 0 ? 0 : 0xFF80U >> tail;
  out += static_cast<char>(length_mark | (code >> (6 * tail)));
  while (tail-- != 0) out += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3FU));
}

}  // namespace vyre::io::detail
