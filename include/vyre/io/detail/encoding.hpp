// Whether bytes are ASCII or UTF-8, which readers and writers ask of names and patterns.
#pragma once

#include <string_view>

#include <vyre/core/characters.hpp>

namespace vyre::io::detail {

using vyre::detail::append_hex_escape;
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

}  // namespace vyre::io::detail
