// Two ways for a lane to test its bytes of one round against the bitmap, and to hold the hits until
// they are taken. A warp's lanes each have a few bytes in registers. A lone lane has many, and asks
// its backend, which has vector instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/detail/window_filter.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/tables/filter_tables.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

/// The hits of the last round that are still to be taken, by hasher: as bits, or as their number.
using waiting_windows = std::uint32_t[max_hashers];

struct taken_window {
  bool exists;
  std::uint32_t offset;  ///< In the lane's bytes.
  std::uint32_t hasher_index;
};

/// A lane's bytes, folded, and the 8 after them.
class lane_bytes {
 public:
  /// A bit of a word for each.
  static constexpr unsigned bytes = 32;

  template <class Context>
  VYRE_HOST_DEVICE void load(const text_view& text, std::uint64_t place) {
    if (place >= text.begin && place + sizeof quads_ <= text.end) {
      VYRE_UNROLL
      for (unsigned first = 0; first < own_quads; first += 4) {
        const vector16 vector = Context::load_readonly(text.at<vector16>(place) + first / 4);
        VYRE_UNROLL
        for (unsigned index = 0; index < 4; ++index) quads_[first + index] = vector.word[index];
      }
      const std::uint64_t after = Context::load_readonly(text.at<std::uint64_t>(place + bytes));
      quads_[own_quads] = static_cast<std::uint32_t>(after);
      quads_[own_quads + 1] = static_cast<std::uint32_t>(after >> 32U);
    } else if (place < text.end) {
      const auto near = unaligned_bytes<sizeof quads_ / 8>::near_an_edge(text, place);
      VYRE_UNROLL
      for (unsigned index = 0; index < own_quads + 2; ++index) quads_[index] = near.quad(index);
    }
  }

  /// Bit i tells whether the window at byte i may be a key.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t test(const hasher& own, const vyre::detail::bloom_filter& bitmap,
                                      const std::uint32_t* words) const {
    if (own.stride == 1) return test<Context, 1>(own, bitmap, words);
    if (own.stride == 2) return test<Context, 2>(own, bitmap, words);
    return own.stride == 4 ? test<Context, 4>(own, bitmap, words)
                           : test<Context, 8>(own, bitmap, words);
  }

 private:
  static constexpr unsigned own_quads = bytes / 4;

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t folded_quad(unsigned byte) const {
    const std::uint32_t low = quads_[byte / 4] | case_bits;
    if (byte % 4 == 0) return low;
    return Context::funnel_shift_left(low, quads_[byte / 4 + 1] | case_bits, 32 - byte % 4 * 8);
  }

  template <class Context, unsigned Stride>
  VYRE_HOST_DEVICE std::uint32_t test(const hasher& own, const vyre::detail::bloom_filter& bitmap,
                                      const std::uint32_t* words) const {
    std::uint32_t hits = 0;
    VYRE_UNROLL
    for (unsigned byte = bytes; byte > 0;) {
      byte -= Stride;
      const std::uint32_t hashed =
          own.hash(folded_quad<Context>(byte), folded_quad<Context>(byte + 4));
      const std::uint32_t word = words[bitmap.word_of(hashed)];
      hits = hits * own.stride_multiplier + bitmap.passes(word, hashed);
    }
    return hits;
  }

  std::uint32_t quads_[own_quads + 2]{};
};

class register_windows {
 public:
  static constexpr unsigned bytes = lane_bytes::bytes;
  static constexpr std::size_t shared_bytes = 0;

  VYRE_HOST_DEVICE explicit register_windows(std::byte* /*shared*/) {}

  /// Ahead of `test`, so that the bytes are on their way while hits are dealt with.
  template <class Context>
  VYRE_HOST_DEVICE void load(const text_view& text, std::uint64_t place) {
    own_.load<Context>(text, place);
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(const filter_data& data, const std::uint32_t* bitmap,
                             const text_view& text, std::uint64_t place,
                             waiting_windows& waiting) const {
    VYRE_ROLLED
    for (std::uint32_t index = data.hasher_count; index-- > 0;) {
      // They move up instead of being indexed, which keeps them in registers.
      VYRE_UNROLL
      for (std::uint32_t later = max_hashers - 1; later > 0; --later)
        waiting[later] = waiting[later - 1];
      const std::uint32_t windows = own_.test<Context>(data.hashers[index], data.bitmap, bitmap);
      waiting[0] = place < text.end ? windows : 0;
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE static taken_window take(waiting_windows& waiting) {
    std::uint32_t chosen = 0;
    std::uint32_t hasher_index = 0;
    VYRE_UNROLL
    for (std::uint32_t index = 0; index < max_hashers; ++index) {
      if (chosen != 0) continue;
      chosen = waiting[index];
      hasher_index = index;
      waiting[index] &= chosen - 1;
    }
    return {chosen != 0, Context::countr_zero(chosen), hasher_index};
  }

 private:
  lane_bytes own_;
};

class listed_windows {
 public:
  static constexpr unsigned bytes = 1024;
  static constexpr std::size_t shared_bytes =
      std::size_t{max_hashers} * bytes * sizeof(std::uint16_t);

  VYRE_HOST_DEVICE explicit listed_windows(std::byte* shared)
      : offsets_{reinterpret_cast<std::uint16_t*>(shared)} {}

  template <class Context>
  VYRE_HOST_DEVICE void load(const text_view& /*text*/, std::uint64_t /*place*/) {}

  template <class Context>
  VYRE_HOST_DEVICE void test(const filter_data& data, const std::uint32_t* bitmap,
                             const text_view& text, std::uint64_t place,
                             waiting_windows& waiting) const {
    using vyre::detail::window_search;
    std::uint8_t padded[bytes + window_search::overhang];
    const std::uint8_t* first = text.at<std::uint8_t>(place);
    const std::uint64_t size =
        round_up(min(text.end - place, std::uint64_t{bytes}), window_search::block_bytes);
    if (place < text.begin || place + size + window_search::overhang > text.end) {
      for (std::uint64_t index = 0; index < size + window_search::overhang; ++index)
        padded[index] = place + index >= text.begin && place + index < text.end ? first[index] : 0;
      first = padded;
    }
    for (std::uint32_t index = 0; index < data.hasher_count; ++index) {
      const hasher& own = data.hashers[index];
      waiting[index] = vyre::detail::find_windows<Context>(
          {own.hash, case_bits, own.stride, data.bitmap, bitmap}, first, size,
          offsets_ + index * bytes);
    }
  }

  template <class Context>
  VYRE_HOST_DEVICE taken_window take(waiting_windows& waiting) const {
    std::uint32_t index = 0;
    while (waiting[index] == 0) ++index;
    return {true, offsets_[index * bytes + --waiting[index]], index};
  }

 private:
  std::uint16_t* offsets_;
};

template <unsigned Lanes>
using window_test = std::conditional_t<Lanes == 1, listed_windows, register_windows>;

}  // namespace vyre::scan::detail
