// Soufflé's arithmetic on 32 bits, for the kernels and for the compiler's constant folding.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>

namespace vyre::datalog::detail {

inline constexpr std::uint32_t sign_bit = 1U << 31U;

enum class operation : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  power,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_unsigned,
  logical_and,
  logical_or,
  logical_xor,
  min,
  max,
};

enum class comparison : std::uint8_t { equal, unequal, less, less_or_equal };

VYRE_HOST_DEVICE bool holds(comparison test, std::uint32_t a, std::uint32_t b) {
  if (a == b) return test == comparison::equal || test == comparison::less_or_equal;
  return test == comparison::unequal || (test != comparison::equal && a < b);
}

/// A negative power is one over the positive one.
VYRE_HOST_DEVICE bool divides_by_zero(operation op, bool is_signed, std::uint32_t a,
                                      std::uint32_t b) {
  if (op == operation::power) return is_signed && a == 0 && b >= sign_bit;
  return (op == operation::divide || op == operation::remainder) && b == 0;
}

/// Results wrap, quotients are cut towards zero, and a shift takes its count modulo 32.
VYRE_HOST_DEVICE std::uint32_t calculate(operation op, bool is_signed, std::uint32_t a,
                                         std::uint32_t b) {
  const std::uint32_t sign = is_signed ? sign_bit : 0;
  const auto with_sign_of = [sign](std::uint32_t value, std::uint32_t of) {
    return (of & sign) != 0 ? 0U - value : value;
  };
  switch (op) {
    case operation::add:
      return a + b;
    case operation::subtract:
      return a - b;
    case operation::multiply:
      return a * b;
    case operation::divide:
    case operation::remainder: {
      const std::uint32_t quotient = with_sign_of(with_sign_of(a, a) / with_sign_of(b, b), a ^ b);
      return op == operation::divide ? quotient : a - quotient * b;
    }
    case operation::power: {
      if ((b & sign) != 0 && with_sign_of(a, a) != 1) return 0;
      std::uint32_t power = 1;
      for (; b != 0; b >>= 1U, a *= a) power *= (b & 1U) != 0 ? a : 1;
      return power;
    }
    case operation::bit_and:
      return a & b;
    case operation::bit_or:
      return a | b;
    case operation::bit_xor:
      return a ^ b;
    case operation::shift_left:
      return a << (b % 32);
    case operation::shift_right:
      return (a & sign) != 0 ? ~(~a >> (b % 32)) : a >> (b % 32);
    case operation::shift_right_unsigned:
      return a >> (b % 32);
    case operation::logical_and:
      return a != 0 && b != 0 ? 1 : 0;
    case operation::logical_or:
      return a != 0 || b != 0 ? 1 : 0;
    case operation::logical_xor:
      return (a != 0) != (b != 0) ? 1 : 0;
    case operation::min:
    case operation::max:
      break;
  }
  return ((a ^ sign) < (b ^ sign)) == (op == operation::min) ? a : b;
}

}  // namespace vyre::datalog::detail
