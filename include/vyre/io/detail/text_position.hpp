// A place in a text, for formats in which a line can be long.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

/// Both count from 1.
struct text_position {
  std::size_t line = 1;
  std::size_t column = 1;

  /// As the place of an error.
  [[nodiscard]] std::string in(std::string_view file) const {
    return line_place(file, line) + ": column " + std::to_string(column);
  }
};

/// In characters, for the start of a line in UTF-8.
inline std::size_t column_after(std::string_view before) {
  return static_cast<std::size_t>(std::ranges::count_if(before, starts_character)) + 1;
}

/// Where reading `text` from `start` ends.
inline text_position position_after(std::string_view text, text_position start = {}) {
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  if (lines == 0) return {start.line, start.column + column_after(text) - 1};
  return {start.line + lines, column_after(text.substr(text.rfind('\n') + 1))};
}

}  // namespace vyre::io::detail
