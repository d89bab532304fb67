// A Bloom filter of short runs of bytes, and the search for the windows of a text that pass it. A
// backend with one lane may offer that search as an operation, since it needs vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// A window is 8 bytes, as two words. The multipliers may shift some of them out.
struct window_hash {
  std::uint32_t low_multiplier;
  std::uint32_t high_multiplier;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t operator()(std::uint32_t low,
                                                          std::uint32_t high) const {
    return low * low_multiplier + high * high_multiplier;
  }
};

/// Both bits of a key lie in one word.
struct bloom_filter {
  static constexpr unsigned first_shift = 12;
  static constexpr unsigned second_shift = 7;

  std::uint32_t words;  ///< A power of two, from 2 on.

  /// The top bits. It multiplies, since a GPU's shifts all queue for one pipe.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t word_of(std::uint32_t hashed) const {
    return static_cast<std::uint32_t>(std::uint64_t{hashed} * words >> 32U);
  }
  VYRE_HOST_DEVICE static std::uint32_t bits_of(std::uint32_t hashed) {
    return 1U << (hashed >> first_shift) % 32 | 1U << (hashed >> second_shift) % 32;
  }
  /// 1 if `word` has both, and otherwise 0.
  VYRE_HOST_DEVICE static std::uint32_t passes(std::uint32_t word, std::uint32_t hashed) {
    return word >> (hashed >> first_shift) % 32 & word >> (hashed >> second_shift) % 32 & 1U;
  }
};

struct window_search {
  static constexpr std::size_t block_bytes = 128;
  /// A search reads this much past its last block.
  static constexpr std::size_t overhang = 8;
  /// A filter of exactly this size may be searched faster.
  static constexpr std::uint32_t small_words = 128;

  window_hash hash;
  std::uint32_t set_bits;  ///< In each word, before it is hashed.
  std::uint32_t stride;    ///< 1, 2, 4 or 8.
  bloom_filter filter;
  const std::uint32_t* words;
};

/// What `Context::find_windows` does: writes the offset of each window that passes, in any order,
/// and returns their number. `size` is a whole number of blocks, and at most 2^16.
VYRE_HOST_DEVICE std::uint32_t find_windows_one_by_one(const window_search& search,
                                                       const std::uint8_t* bytes, std::size_t size,
                                                       std::uint16_t* offsets) {
  const window_search own = search;
  std::uint32_t found = 0;
  for (std::size_t offset = 0; offset < size; offset += own.stride) {
    const std::uint32_t hashed =
        own.hash(copy_bits<std::uint32_t>(bytes + offset) | own.set_bits,
                 copy_bits<std::uint32_t>(bytes + offset + 4) | own.set_bits);
    if (bloom_filter::passes(own.words[own.filter.word_of(hashed)], hashed) != 0)
      offsets[found++] = static_cast<std::uint16_t>(offset);
  }
  return found;
}

template <class Context>
VYRE_HOST_DEVICE std::uint32_t find_windows(const window_search& search, const std::uint8_t* bytes,
                                            std::size_t size, std::uint16_t* offsets) {
  if constexpr (requires { Context::find_windows(search, bytes, size, offsets); }) {
    return Context::find_windows(search, bytes, size, offsets);
  } else {
    return find_windows_one_by_one(search, bytes, size, offsets);
  }
}

}  // namespace vyre::detail
