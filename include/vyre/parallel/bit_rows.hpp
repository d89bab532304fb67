// A matrix of bits that threads set while others search its rows.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/bitset.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::detail {

/// The bits of `word` that stand for the ids from `first` up to `end`. It must hold one of them.
VYRE_HOST_DEVICE constexpr std::uint32_t bits_between(std::uint32_t word, std::uint32_t first,
                                                      std::uint32_t end) {
  return bits_in_use(word, end) & (word == word_of(first) ? ~(bit_of(first) - 1) : ~0U);
}

/// For a matrix that is too large to have a word for each cell. The high bits are the better ones.
VYRE_HOST_DEVICE constexpr std::uint32_t hash_of_cell(std::uint32_t row, std::uint32_t column) {
  constexpr std::uint32_t golden = 0x9E3779B1;
  return ((row * golden >> 7U) + column) * golden;
}

struct bit_row {
  std::uint32_t* words;

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t word(Context& ctx, std::uint32_t index) const {
    return relaxed::load(ctx, words + index);
  }

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool has(Context& ctx, std::uint32_t bit) const {
    return (word(ctx, word_of(bit)) & bit_of(bit)) != 0;
  }

  /// Through the block's cache, so it may miss what another block has set in this launch.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE bool seems_to_have(Context& ctx, std::uint32_t bit) const {
    return (ctx.atomic_load(words + word_of(bit), memory_order::relaxed, memory_scope::block) &
            bit_of(bit)) != 0;
  }

  /// It looks first, since many threads set the same bit.
  template <class Context>
  VYRE_HOST_DEVICE void set(Context& ctx, std::uint32_t bit) const {
    if (!seems_to_have(ctx, bit)) relaxed::set_bits(ctx, words + word_of(bit), bit_of(bit));
  }

  template <class Context>
  VYRE_HOST_DEVICE void set(Context& ctx, std::uint32_t first, std::uint32_t end) const {
    for (std::uint32_t index = word_of(first); first < end && index < words_for(end); ++index)
      relaxed::set_bits(ctx, words + index, bits_between(index, first, end));
  }

  /// The first bit from `first` on that is `wanted`, or else `end`.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t find(Context& ctx, std::uint32_t first,
                                                    std::uint32_t end, bool wanted = true) const {
    for (std::uint32_t index = word_of(first); first < end && index < words_for(end); ++index) {
      const std::uint32_t bits =
          (wanted ? word(ctx, index) : ~word(ctx, index)) & bits_between(index, first, end);
      if (bits != 0) return index * bits_in_word + Context::countr_zero(bits);
    }
    return end;
  }

  /// One past the last set bit before `end`, or else `first`.
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t find_back(Context& ctx, std::uint32_t first,
                                                         std::uint32_t end) const {
    for (std::uint32_t index = words_for(end); first < end && index-- > word_of(first);) {
      const std::uint32_t bits = word(ctx, index) & bits_between(index, first, end);
      if (bits != 0) return (index + 1) * bits_in_word - Context::countl_zero(bits);
    }
    return first;
  }
};

struct bit_rows {
  std::uint32_t* words;
  std::uint32_t row_words;

  VYRE_HOST_DEVICE bit_row operator[](std::uint64_t row) const { return {words + row * row_words}; }
};

}  // namespace vyre::detail
