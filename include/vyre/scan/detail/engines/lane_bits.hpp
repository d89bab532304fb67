// The few words of positions that one thread holds, treated as one wide integer.
#pragma once

#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>

namespace vyre::scan::detail {

template <class Word, unsigned Bits>
struct alignas(Bits < 128 ? Bits / 8 : 16) lane_bits {
  static constexpr unsigned word_bits = 8 * sizeof(Word);
  static constexpr unsigned words = Bits / word_bits;

  Word word[words];

  /// The words `make(0)`, `make(1)` and so on.
  template <class Make>
  VYRE_HOST_DEVICE static lane_bits from(Make make) {
    lane_bits result{};
    VYRE_UNROLL
    for (unsigned i = 0; i < words; ++i) result.word[i] = make(i);
    return result;
  }

  VYRE_HOST_DEVICE lane_bits operator&(const lane_bits& other) const {
    return from([&](unsigned i) { return word[i] & other.word[i]; });
  }
  VYRE_HOST_DEVICE lane_bits operator|(const lane_bits& other) const {
    return from([&](unsigned i) { return word[i] | other.word[i]; });
  }
  VYRE_HOST_DEVICE lane_bits operator^(const lane_bits& other) const {
    return from([&](unsigned i) { return word[i] ^ other.word[i]; });
  }
  VYRE_HOST_DEVICE lane_bits operator~() const {
    return from([&](unsigned i) { return ~word[i]; });
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool any() const {
    Word all = 0;
    VYRE_UNROLL
    for (unsigned i = 0; i < words; ++i) all |= word[i];
    return all != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool top() const {
    return (word[words - 1] >> (word_bits - 1)) != 0;
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE lane_bits shifted() const {
    return from([&](unsigned i) {
      return i == 0 ? word[0] << 1U : Context::funnel_shift_left(word[i - 1], word[i], 1);
    });
  }

  /// The sum, less the carry out of the top bit.
  [[nodiscard]] VYRE_HOST_DEVICE lane_bits plus(const lane_bits& other, bool carry) const {
    lane_bits sum{};
    VYRE_UNROLL
    for (unsigned first = 0; first < words; first += limb_words) {
      const limb left = limb_at(first);
      const limb right = other.limb_at(first);
      const limb digit = left + right + (carry ? 1U : 0U);
      carry = (((left & right) | ((left | right) & ~digit)) >> (8 * sizeof(limb) - 1)) != 0;
      VYRE_UNROLL
      for (unsigned i = 0; i < limb_words; ++i) {
        sum.word[first + i] = static_cast<Word>(digit >> (i * word_bits));
      }
    }
    return sum;
  }

  /// Calls `visit(index)` for each set bit, lowest first.
  template <class Context, class Visit>
  VYRE_HOST_DEVICE void for_each(Visit visit) const {
    // The words move down instead of being indexed, which keeps them in registers.
    lane_bits rest = *this;
    VYRE_ROLLED
    for (unsigned first = 0; rest.any(); first += word_bits) {
      VYRE_ROLLED
      for (Word low = rest.word[0]; low != 0; low &= low - 1) {
        visit(first + static_cast<unsigned>(Context::countr_zero(low)));
      }
      rest = from([&](unsigned i) { return i + 1 < words ? rest.word[i + 1] : Word{0}; });
    }
  }

 private:
  // Compilers chain the carry flag only within one addition, so it takes the widest they have.
  using limb = std::conditional_t<(Bits > 64), __uint128_t,
                                  std::conditional_t<(Bits > 32), std::uint64_t, std::uint32_t>>;
  static constexpr unsigned limb_words = 8 * sizeof(limb) / word_bits;

  [[nodiscard]] VYRE_HOST_DEVICE limb limb_at(unsigned first) const {
    limb value = 0;
    VYRE_UNROLL
    for (unsigned i = 0; i < limb_words; ++i) value |= limb{word[first + i]} << (i * word_bits);
    return value;
  }
};

}  // namespace vyre::scan::detail
