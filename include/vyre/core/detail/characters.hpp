// Bytes of text, as messages, readers and writers tell them apart. No locale has a say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/macros.hpp>

namespace vyre::detail {

constexpr bool is_control(char each) {
  return static_cast<unsigned char>(each) < ' ' || each == '\x7F';
}

/// In UTF-8.
constexpr bool starts_character(char byte) {
  return (byte & 0xC0) != 0x80;
}

/// The first code point that takes 1, 2, 3 and 4 bytes, and the end of Unicode.
inline constexpr std::uint32_t utf8_starts[]{0, 0x80, 0x800, 0x10000, 0x110000};

constexpr bool is_surrogate(std::uint32_t code) {
  return code >= 0xD800 && code < 0xE000;
}

inline constexpr std::uint32_t not_utf8 = UINT32_MAX;

struct decoded {
  std::uint32_t code_point;  ///< `not_utf8` for a stray byte, an overlong form or a surrogate.
  std::uint32_t bytes;       ///< Then 1.
};

/// The length that a character's first byte announces, or 1 for any other byte.
VYRE_HOST_DEVICE std::uint32_t announced_bytes(std::uint32_t byte) {
  return byte < 0xC2 || byte > 0xF4 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

/// The character at the start of `room` bytes, which is not 0.
VYRE_HOST_DEVICE decoded read_character(const std::uint8_t* bytes, std::uint64_t room) {
  const std::uint32_t length = announced_bytes(bytes[0]);
  if (bytes[0] < 0x80) return {bytes[0], 1};
  if (length == 1 || length > room) return {not_utf8, 1};
  std::uint32_t code = bytes[0] & (0x7FU >> length);
  for (std::uint32_t index = 1; index < length; ++index) {
    if ((bytes[index] & 0xC0U) != 0x80) return {not_utf8, 1};
    code = code << 6U | (bytes[index] & 0x3FU);
  }
  const bool is_shortest = length == 2 || code >= (length == 3 ? 0x800 : 0x10000);
  const bool is_character = is_shortest && code <= 0x10FFFF && code >> 11U != 0xD800 >> 11U;
  return is_character ? decoded{code, length} : decoded{not_utf8, 1};
}

/// Removes that character from `text`, and returns its code point.
inline std::uint32_t take_code_point(std::string_view& text) {
  const decoded first =
      read_character(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  text.remove_prefix(first.bytes);
  return first.code_point;
}

constexpr char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// As `\xHH`.
void append_hex_escape(char byte, std::string& out);

/// Appends `text` with each byte of a control character as `\xHH`, but for the ASCII ones in
/// `kept`. U+0080 to U+009F count, and so do those bytes where they are no part of UTF-8.
void append_printable(std::string_view text, std::string& out, std::string_view kept = {});

}  // namespace vyre::detail
