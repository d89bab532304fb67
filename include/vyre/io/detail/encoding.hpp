// The little that the readers need to know of Unicode encodings: whether bytes are UTF-8, and how
// to turn UTF-16, which Windows tools write, into UTF-8.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/characters.hpp>

namespace vyre::io::detail {

using vyre::detail::append_hex_escape;
using vyre::detail::is_control;
using vyre::detail::is_surrogate;
using vyre::detail::starts_character;
using vyre::detail::utf8_starts;

constexpr bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

inline bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (vyre::detail::take_code_point(text) == vyre::detail::not_utf8) return false;
  }
  return true;
}

inline void append_utf8(std::uint32_t code, std::string& out) {
  unsigned tail = 0;
  while (code >= utf8_starts[tail + 1]) ++tail;
  const std::uint32_t length_mark = tail == 0 ? 0 : 0xFF80U >> tail;
  out += static_cast<char>(length_mark | (code >> (6 * tail)));
  while (tail-- != 0) out += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3FU));
}

/// Appends `text` to `out` as UTF-8. At a stray surrogate or half a unit, stops and returns false.
inline bool transcode_utf16(std::string_view text, std::endian order, std::string& out) {
  const auto take_unit = [&] {
    const std::uint32_t first = static_cast<unsigned char>(text[0]);
    const std::uint32_t second = static_cast<unsigned char>(text[1]);
    text.remove_prefix(2);
    return order == std::endian::big ? (first << 8U) | second : (second << 8U) | first;
  };
  while (text.size() >= 2) {
    std::uint32_t code = take_unit();
    if (is_surrogate(code)) {
      const std::uint32_t low = text.size() >= 2 ? take_unit() : 0;
      if (code >= 0xDC00 || low < 0xDC00 || !is_surrogate(low)) return false;
      code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
    }
    append_utf8(code, out);
  }
  return text.empty();
}

}  // namespace vyre::io::detail
