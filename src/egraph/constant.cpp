#include <vyre/egraph/constant.hpp>

#include <algorithm>

namespace vyre::egraph {
namespace {

constexpr std::size_t most_digits = 38;  // What 127 bits always hold.
constexpr const char* too_large = "its numerator or denominator does not fit in 64 bits";

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, std::string_view characters) {
  const bool found = text.find_first_of(characters) == 0;
  text.remove_prefix(found ? 1 : 0);
  return found;
}

/// Takes any sign.
bool take_minus(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  take_one_of(text, "+-");
  return is_negative;
}

/// Digits with no zero at either end, times a power of ten.
struct decimal {
  std::string digits;
  std::int64_t exponent = 0;

  explicit decimal(std::string_view all, std::int64_t power = 0) {
    const std::size_t first = all.find_first_not_of('0');
    if (first == std::string_view::npos) return;
    const std::size_t end = all.find_last_not_of('0') + 1;
    digits = all.substr(first, end - first);
    exponent = power + static_cast<std::int64_t>(all.size() - end);
  }

  [[nodiscard]] bool fits() const {
    return digits.size() + static_cast<std::uint64_t>(exponent) <= most_digits;
  }

  [[nodiscard]] detail::wide value() const {
    detail::wide number = 0;
    for (const char digit : digits) number = number * 10 + (digit - '0');
    for (std::int64_t power = 0; power < exponent; ++power) number *= 10;
    return number;
  }
};

numeral ratio(bool is_negative, decimal over, decimal under) {
  if (under.digits.empty()) return {{}, "its denominator is 0"};
  if (over.digits.empty()) return {constant::number(0)};
  const std::int64_t shared = std::min(over.exponent, under.exponent);
  over.exponent -= shared;
  under.exponent -= shared;
  if (!over.fits() || !under.fits()) return {{}, too_large};
  const constant value =
      constant::number(is_negative ? -over.value() : over.value(), under.value());
  return {value, value.exists() ? nullptr : too_large};
}

}  // namespace

std::string to_string(const constant& value) {
  if (!value.exists()) return {};
  if (value.is_truth()) return value.is_true() ? "true" : "false";
  const std::string whole = std::to_string(value.numerator());
  return value.denominator() == 1 ? whole : whole + '/' + std::to_string(value.denominator());
}

numeral numeral::of(std::string_view name) {
  if (name == "true" || name == "false") return {constant::truth(name == "true")};
  const bool is_negative = take_minus(name);
  const std::string_view whole = take_digits(name);
  if (!whole.empty() && take_one_of(name, "/")) {
    const std::string_view under = take_digits(name);
    if (under.empty() || !name.empty()) return {};
    return ratio(is_negative, decimal{whole}, decimal{under});
  }
  const std::string_view fraction = take_one_of(name, ".") ? take_digits(name) : "";
  std::int64_t exponent = 0;
  if (take_one_of(name, "eE")) {
    const bool is_small = take_minus(name);
    const std::string_view digits = take_digits(name);
    if (digits.empty()) return {};
    for (const char digit : digits)
      exponent = std::min(exponent * 10 + (digit - '0'), std::int64_t{1} << 56U);
    if (is_small) exponent = -exponent;
  }
  if (!name.empty() || (whole.empty() && fraction.empty())) return {};
  exponent -= static_cast<std::int64_t>(fraction.size());
  return ratio(is_negative, decimal{std::string{whole}.append(fraction), exponent}, decimal{"1"});
}

}  // namespace vyre::egraph
