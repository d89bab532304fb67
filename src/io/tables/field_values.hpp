// What a table's field holds, where that tells a header from a row, or one column from another.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {

/// Whether `text` is made of digits, and is not empty.
inline bool is_whole_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Digits on both sides of a point.
inline bool is_fraction(std::string_view text) {
  const std::size_t point = text.find('.');
  return point != std::string_view::npos && is_whole_number(text.substr(0, point)) &&
         is_whole_number(text.substr(point + 1));
}

/// In decimal, with any sign and exponent. NaN for any other text.
inline double value_of(std::string_view text) {
  return number_in<double>(text.substr(text.starts_with('+') ? 1 : 0)).value_or(NAN);
}

inline bool is_number(std::string_view text) {
  return std::isfinite(value_of(text));
}

/// Whether `text` marks a positive example or a negative one, if either.
inline std::optional<bool> label_in(std::string_view text) {
  const std::string word = ' ' + lower_case(text) + ' ';
  const auto is_among = [&](std::string_view words) {
    return text.find(' ') == std::string_view::npos && words.find(word) != std::string_view::npos;
  };
  const double number = value_of(text);
  if (number == 1 || is_among(" 1,0 true t yes y positive pos ")) return true;
  if (number == 0 || number == -1 || is_among(" 0,0 false f no n negative neg ")) return false;
  return std::nullopt;
}

}  // namespace vyre::io::detail
