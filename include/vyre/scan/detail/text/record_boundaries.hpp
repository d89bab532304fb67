// The places at which a column's records meet, as an engine reads them: a bit for each place.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>

namespace vyre::scan::detail {

/// The 32 bits from bit `shift` on, of two words.
VYRE_HOST_DEVICE std::uint32_t bits_from(std::uint32_t low, std::uint32_t high, unsigned shift) {
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32U | low) >> shift);
}

struct boundary_map {
  const std::uint32_t* words;
  /// Whether the group's rules can see the end of a text. If not, a boundary only restarts them.
  bool watched;
  /// Whether it also matters to them that a newline is the last byte.
  bool watches_newline;

  /// The bits of the 32 places from `place` on.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t from(std::uint64_t place) const {
    return bits_from(words[place / 32], words[place / 32 + 1], static_cast<unsigned>(place % 32));
  }
};

/// The bits of one row, in registers. If they are watched, the bit after the row is there too.
template <unsigned RowBytes>
class row_boundaries {
 public:
  template <class Context>
  VYRE_HOST_DEVICE void load(Context& /*ctx*/, const boundary_map& map, std::uint64_t place) {
    if constexpr (whole_words == 0) {
      word_[0] = map.from(place);
    } else {
      struct alignas(RowBytes / 8) row {
        std::uint32_t word[whole_words];
      };
      const std::uint32_t* words = map.words + place / 32;
      const row own = Context::load_readonly(reinterpret_cast<const row*>(words));
      VYRE_UNROLL
      for (unsigned i = 0; i < whole_words; ++i) word_[i] = own.word[i];
      if (map.watched) word_[whole_words] = Context::load_readonly(words + whole_words);
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool ends_a_record() const {
    return (word_[whole_words] >> RowBytes % 32 & 1U) != 0;
  }

  /// The bits from `offset` on.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t from(unsigned offset) const {
    // Chosen instead of indexed, which keeps the words in registers.
    std::uint32_t low = word_[0];
    std::uint32_t high = 0;
    VYRE_UNROLL
    for (unsigned i = 0; i != whole_words; ++i) {
      low = offset >= 32 * i ? word_[i] : low;
      high = offset >= 32 * i ? word_[i + 1] : high;
    }
    return bits_from(low, high, offset % 32);
  }

  /// Gives the first bits, and moves on by `Count` places.
  template <unsigned Count>
  VYRE_HOST_DEVICE std::uint32_t take() {
    const std::uint32_t first = word_[0];
    VYRE_UNROLL
    for (unsigned i = 0; i != whole_words; ++i) word_[i] = bits_from(word_[i], word_[i + 1], Count);
    word_[whole_words] >>= Count;
    return first;
  }

 private:
  static constexpr unsigned whole_words = RowBytes / 32;

  std::uint32_t word_[whole_words + 1];
};

}  // namespace vyre::scan::detail
