// A few bytes from any place in the text, by aligned loads that never leave it.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// `Count` times 8 bytes from any place on. Those outside the text read as 0.
template <unsigned Count>
struct unaligned_bytes {
  std::uint64_t word[Count];

  template <class Context>
  VYRE_HOST_DEVICE static unaligned_bytes at(const text_view& text, std::uint64_t place) {
    const std::uint64_t first = place / 8 * 8;
    if (first < text.begin || first > text.end || text.end - first < 8 * (Count + 1)) {
      return near_an_edge(text, place);
    }
    const auto shift = static_cast<unsigned>(place % 8 * 8);
    unaligned_bytes bytes{};
    std::uint64_t low = Context::load_readonly(text.at<std::uint64_t>(first));
    VYRE_UNROLL
    for (unsigned index = 0; index < Count; ++index) {
      const std::uint64_t high = Context::load_readonly(text.at<std::uint64_t>(first) + index + 1);
      bytes.word[index] = low >> shift | high << 1U << (63 - shift);
      low = high;
    }
    return bytes;
  }

  VYRE_HOST_DEVICE_RARE static unaligned_bytes near_an_edge(const text_view& text,
                                                            std::uint64_t place) {
    unaligned_bytes bytes{};
    VYRE_UNROLL
    for (std::uint64_t& word : bytes.word) {
      VYRE_ROLLED
      for (unsigned shift = 0; shift < 64; shift += 8, ++place) {
        if (place >= text.begin && place < text.end)
          word |= std::uint64_t{*text.at<std::uint8_t>(place)} << shift;
      }
    }
    return bytes;
  }

  /// The same bytes in units of 4.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t quad(unsigned index) const {
    return static_cast<std::uint32_t>(word[index / 2] >> (index % 2 * 32));
  }
};

}  // namespace vyre::scan::detail
