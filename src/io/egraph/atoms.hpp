// What ends an atom of an s-expression, and what must not be in one unless it is quoted.
#pragma once

#include <cstdint>
#include <string_view>

#include <vyre/core/detail/characters.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

/// The code point that `text` starts with. It is not empty.
constexpr std::uint32_t first_code_point(std::string_view text) {
  return vyre::detail::take_code_point(text);
}

/// With the spaces of Unicode, which come along when a rule is copied from a page or a paper.
constexpr bool starts_blank(std::string_view text) {
  if (is_ascii(text.front())) return is_blank(text.front());
  const std::uint32_t code = first_code_point(text);
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F ||
         code == 0x3000;
}

/// Whether the first character shows as nothing, so that two names could differ unseen.
constexpr bool starts_invisibly(std::string_view text) {
  if (is_ascii(text.front())) return is_control(text.front());
  const std::uint32_t code = first_code_point(text);
  return code < 0xA0 || code == 0xAD || code == 0x200B || code == 0x200E || code == 0x200F ||
         code == 0x2028 || code == 0x2029 || code == 0x2060 || code == 0xFEFF;
}

constexpr bool ends_atom(std::string_view rest) {
  return rest.empty() || rest.front() == '(' || rest.front() == ')' || starts_blank(rest);
}

/// Rust source has whole patterns in quotes. Pasted here, each would be a single atom.
constexpr bool looks_like_pattern(std::string_view name) {
  return name.starts_with('?') || (name.starts_with('(') && name.ends_with(')'));
}

}  // namespace vyre::io::detail
