// The constants that an e-graph can fold: truth values, and exact rationals of 64-bit parts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <vyre/core/macros.hpp>

namespace vyre::egraph {
namespace detail {

__extension__ using wide = __int128;
__extension__ using unsigned_wide = unsigned __int128;

struct division {
  unsigned_wide quotient;
  unsigned_wide remainder;
};

/// For operands below 2^127. Not every GPU's compiler divides 128 bits.
VYRE_HOST_DEVICE constexpr division divide(unsigned_wide dividend, unsigned_wide divisor) {
  if ((dividend | divisor) >> 64U == 0) {
    const auto over = static_cast<std::uint64_t>(dividend);
    const auto under = static_cast<std::uint64_t>(divisor);
    return {over / under, over % under};
  }
  unsigned_wide bit = 1;
  for (; divisor < dividend; divisor <<= 1U) bit <<= 1U;
  division result{0, dividend};
  for (; bit != 0; bit >>= 1U, divisor >>= 1U) {
    if (result.remainder >= divisor) result = {result.quotient | bit, result.remainder - divisor};
  }
  return result;
}

}  // namespace detail

/// A number in lowest terms, a truth value, or by default nothing.
class constant {
 public:
  constant() = default;

  [[nodiscard]] VYRE_HOST_DEVICE static constexpr constant truth(bool value) {
    return {value ? 1 : 0, -1};
  }

  /// Nothing if `denominator` is 0, or if in lowest terms a part does not fit in 64 bits.
  [[nodiscard]] VYRE_HOST_DEVICE_OUTLINED static constexpr constant number(
      detail::wide numerator, detail::wide denominator = 1) {
    if (denominator == 0) return {};
    const bool is_negative = (numerator < 0) != (denominator < 0);
    detail::unsigned_wide over = magnitude(numerator);
    detail::unsigned_wide under = magnitude(denominator);
    if (under != 1) {
      detail::unsigned_wide common = under;
      for (detail::unsigned_wide rest = over; rest != 0;) {
        const detail::unsigned_wide next = detail::divide(common, rest).remainder;
        common = rest;
        rest = next;
      }
      over = detail::divide(over, common).quotient;
      under = detail::divide(under, common).quotient;
    }
    if (over > std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0) || under > INT64_MAX) return {};
    return {static_cast<std::int64_t>(is_negative ? -over : over),
            static_cast<std::int64_t>(under)};
  }

  [[nodiscard]] VYRE_HOST_DEVICE constexpr bool exists() const { return denominator_ != 0; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr bool is_number() const { return denominator_ > 0; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr bool is_truth() const { return denominator_ < 0; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr bool is_true() const { return *this == truth(true); }

  /// These two are for a number. Its denominator is positive.
  [[nodiscard]] VYRE_HOST_DEVICE constexpr std::int64_t numerator() const { return numerator_; }
  [[nodiscard]] VYRE_HOST_DEVICE constexpr std::int64_t denominator() const { return denominator_; }

  friend VYRE_HOST_DEVICE constexpr bool operator==(const constant& one, const constant& other) {
    return one.numerator_ == other.numerator_ && one.denominator_ == other.denominator_;
  }

 private:
  VYRE_HOST_DEVICE constexpr constant(std::int64_t numerator, std::int64_t denominator)
      : numerator_{numerator}, denominator_{denominator} {}

  VYRE_HOST_DEVICE static constexpr detail::unsigned_wide magnitude(detail::wide value) {
    return static_cast<detail::unsigned_wide>(value < 0 ? -value : value);
  }

  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 0;  // -1 for a truth value.
};

/// What an operator can stand for. `neg` and `logical_not` have one operand, and the others two.
enum class meaning : std::uint8_t {
  add,
  sub,
  mul,
  div,
  neg,
  min,
  max,
  lt,
  le,
  gt,
  ge,
  eq,
  ne,
  logical_and,
  logical_or,
  logical_not,
  implies,
};

[[nodiscard]] VYRE_HOST_DEVICE constexpr unsigned arity_of(meaning operation) {
  return operation == meaning::neg || operation == meaning::logical_not ? 1 : 2;
}

namespace detail {

VYRE_HOST_DEVICE constexpr constant of_truths(meaning operation, bool one, bool other) {
  switch (operation) {
    case meaning::eq:
      return constant::truth(one == other);
    case meaning::ne:
      return constant::truth(one != other);
    case meaning::logical_and:
      return constant::truth(one && other);
    case meaning::logical_or:
      return constant::truth(one || other);
    case meaning::logical_not:
      return constant::truth(!one);
    case meaning::implies:
      return constant::truth(!one || other);
    default:
      return {};
  }
}

/// The numerator of `one` over the product of the two denominators.
VYRE_HOST_DEVICE constexpr wide scaled(const constant& one, const constant& other) {
  return wide{one.numerator()} * other.denominator();
}

VYRE_HOST_DEVICE constexpr constant of_numbers(meaning operation, constant one, constant other) {
  const wide left = scaled(one, other);
  const wide right = scaled(other, one);
  const wide common = wide{one.denominator()} * other.denominator();
  switch (operation) {
    case meaning::add:
      return constant::number(left + right, common);
    case meaning::sub:
      return constant::number(left - right, common);
    case meaning::mul:
      return constant::number(wide{one.numerator()} * other.numerator(), common);
    case meaning::div:
      return constant::number(left, right);
    case meaning::neg:
      return constant::number(-left, common);
    case meaning::min:
      return left <= right ? one : other;
    case meaning::max:
      return left >= right ? one : other;
    case meaning::lt:
      return constant::truth(left < right);
    case meaning::le:
      return constant::truth(left <= right);
    case meaning::gt:
      return constant::truth(left > right);
    case meaning::ge:
      return constant::truth(left >= right);
    case meaning::eq:
      return constant::truth(left == right);
    case meaning::ne:
      return constant::truth(left != right);
    default:
      return {};
  }
}

}  // namespace detail

/// Nothing for a division by zero, an operand of the wrong type, or a result past 64 bits.
[[nodiscard]] VYRE_HOST_DEVICE constexpr constant evaluate(meaning operation, constant one,
                                                           constant other = {}) {
  if (arity_of(operation) == 1) other = one;
  if (one.is_number() && other.is_number()) return detail::of_numbers(operation, one, other);
  if (!one.is_truth() || !other.is_truth()) return {};
  return detail::of_truths(operation, one.is_true(), other.is_true());
}

/// An integer, `p/q`, `true` or `false`. Nothing gives no text.
[[nodiscard]] std::string to_string(const constant& value);

/// What a name stands for, where names such as `-7`, `1/3`, `0.25`, `2e-3` and `true` are
/// constants.
struct numeral {
  static constexpr const char* remedy = "write another number, or a name that starts with a letter";

  constant value{};
  const char* fault = nullptr;  ///< For a name that is written as a number but has no value: why.

  [[nodiscard]] static numeral of(std::string_view name);
};

}  // namespace vyre::egraph
