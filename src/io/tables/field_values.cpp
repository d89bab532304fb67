#include "io/tables/field_values.hpp"

#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <system_error>

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {
namespace {

std::optional<double> number_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const first = text.data();
  const char* const end = first + text.size();
  const auto [stop, fault] = std::from_chars(first, end, number);
  if (fault != std::errc{} || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

bool is_whole_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_fraction(std::string_view text) {
  const std::size_t point = text.find('.');
  return point != std::string_view::npos && is_whole_number(text.substr(0, point)) &&
         is_whole_number(text.substr(point + 1));
}

bool is_number(std::string_view text) {
  return number_in(text).has_value();
}

std::optional<bool> label_in(std::string_view text) {
  const std::string word = ' ' + lower_case(text) + ' ';
  const auto is_among = [&](std::string_view words) {
    return text.find(' ') == std::string_view::npos && words.find(word) != std::string_view::npos;
  };
  const std::optional<double> number = number_in(text);
  if (number == 1 || is_among(" 1,0 true t yes y positive pos ")) return true;
  if (number == 0 || number == -1 || is_among(" 0,0 false f no n negative neg ")) return false;
  return std::nullopt;
}

}  // namespace vyre::io::detail
