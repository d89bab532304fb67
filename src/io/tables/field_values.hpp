// What a table's field holds, where that tells a header from a row, or one column from another.
#pragma once

#include <optional>
#include <string_view>

namespace vyre::io::detail {

/// Whether `text` is made of digits, and is not empty.
bool is_whole_number(std::string_view text);

/// Digits on both sides of a point.
bool is_fraction(std::string_view text);

/// In decimal, with any sign and exponent.
bool is_number(std::string_view text);

/// Whether `text` marks a positive example or a negative one, if either.
std::optional<bool> label_in(std::string_view text);

}  // namespace vyre::io::detail
