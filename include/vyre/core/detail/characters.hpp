// Bytes of text, as messages, readers and writers tell them apart. No locale has a say.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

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

/// Removes the first character from `text`, which is not empty. Returns its code point, or
/// `not_utf8` for a stray byte, an overlong form or a surrogate.
constexpr std::uint32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() < length - 1) return not_utf8;
  std::uint32_t code = lead & (0x7FU >> length);
  for (std::size_t left = length - 1; left != 0; --left, text.remove_prefix(1)) {
    if (starts_character(text[0])) return not_utf8;
    code = (code << 6U) | (static_cast<unsigned char>(text[0]) & 0x3FU);
  }
  const bool shortest = code >= utf8_starts[length - 1] && code < utf8_starts[length];
  return shortest && !is_surrogate(code) ? code : not_utf8;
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
