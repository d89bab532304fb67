// Text that people type or export, as numbered lines. Byte order marks, UTF-16, UTF-32 and each
// system's line ends are dealt with here, once for every reader.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/encoding.hpp>

namespace vyre::io::detail {

using vyre::detail::in_quotes;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view blanks = " \t\f\v\r";

constexpr bool is_blank(char each) {
  return each == ' ' || (each >= '\t' && each <= '\r' && each != '\n');
}

constexpr std::string_view skip_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return skip_blanks(text);
}

/// Removes the first run of characters that are not blank from `text`, and returns it.
constexpr std::string_view take_word(std::string_view& text) {
  text = skip_blanks(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& each : lower) each = vyre::detail::ascii_lower(each);
  return lower;
}

/// The number that all of `text` spells, if it does and if it fits.
template <class Number, class... Base>
std::optional<Number> number_in(std::string_view text, Base... base) {
  Number number{};
  const char* const end = std::to_address(text.end());
  const auto [stop, fault] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return fault == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

inline std::string line_place(std::string_view file, std::size_t line) {
  return std::string{file}.append(":").append(std::to_string(line));
}

/// For formats in which a line can be long. Both count from 1.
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

/// Worded as errors are.
inline std::string warning(const std::string& place, std::string_view cause,
                           std::string_view remedy) {
  return error{errc::syntax, place + ": warning", cause, remedy}.what();
}

struct typed_line {
  std::size_t number;     ///< From 1.
  std::string_view text;  ///< Without its line end, and not blank.

  [[nodiscard]] bool is_comment() const { return skip_blanks(text).starts_with('#'); }
};

/// A place in a text. A copy can look ahead.
class line_cursor {
 public:
  explicit line_cursor(std::string_view text) : rest_{text} {}

  /// The next line that is not blank.
  std::optional<typed_line> next() {
    while (!rest_.empty()) {
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      ++number_;
      // On any line, because joining files leaves their marks in the middle.
      while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
      while (line.ends_with('\r')) line.remove_suffix(1);
      if (!skip_blanks(line).empty()) return typed_line{number_, line};
    }
    return std::nullopt;
  }

  /// The most lines that `next` can still give.
  [[nodiscard]] std::size_t most_left() const {
    std::size_t count = rest_.empty() || rest_.back() == '\n' ? 0 : 1;
    for (std::size_t index = 1; index < rest_.size(); ++index) {
      count += static_cast<unsigned>(rest_[index] == '\n') &
               static_cast<unsigned>(rest_[index - 1] != '\n');
    }
    return count;
  }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

class typed_text {
 public:
  /// Throws errc::syntax, at `name` and a line, if `bytes` are not text.
  typed_text(std::string bytes, std::string_view name);

  [[nodiscard]] line_cursor lines() const { return line_cursor{text_}; }

  /// Less a byte order mark.
  [[nodiscard]] std::string_view whole() const {
    return std::string_view{text_}.substr(
        text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  }

 private:
  std::string text_;
};

}  // namespace vyre::io::detail
