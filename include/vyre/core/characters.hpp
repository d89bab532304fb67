// Bytes of text, as messages, readers and writers tell them apart. No locale has a say.
#pragma once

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

constexpr char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// As `\xHH`.
inline void append_hex_escape(char byte, std::string& out) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto code = static_cast<unsigned char>(byte);
  out += {'\\', 'x', digits[code / 16], digits[code % 16]};
}

}  // namespace vyre::detail
