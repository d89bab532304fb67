// What ends an atom of an s-expression, and the spelling of a name that reads back as itself.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

constexpr bool ends_atom(char each) {
  return is_blank(each) || each == '(' || each == ')';
}

/// Rust source has whole patterns in quotes. Pasted here, each would be a single atom.
constexpr bool looks_like_pattern(std::string_view name) {
  return name.starts_with('?') || (name.starts_with('(') && name.ends_with(')'));
}

/// Whether the atom would be refused, or be cut by a comment, unless a list held it.
inline bool needs_list(std::string_view name) {
  return looks_like_pattern(name) || name.find(';') != std::string_view::npos;
}

inline std::string spelled_atom(std::string_view name) {
  const auto is_special = [](char each) { return ends_atom(each) || is_control(each); };
  // At the start of a line, a byte order mark would be dropped.
  const bool starts_plainly =
      !name.empty() && name.find_first_of("?#\"") != 0 && !name.starts_with(byte_order_mark);
  if (starts_plainly && std::ranges::none_of(name, is_special)) return std::string{name};
  std::string text{'"'};
  for (const char each : name) {
    if (is_control(each)) {
      append_hex_escape(each, text);
      continue;
    }
    if (each == '"' || each == '\\') text += '\\';
    text += each;
  }
  return text += '"';
}

}  // namespace vyre::io::detail
