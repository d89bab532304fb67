// Bounds on some texts: how long they can be, and which bytes they can hold. Like the patterns that
// they describe, they combine in a row, as alternatives and as repeats.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>

namespace vyre::scan::detail::perl {

using byte_set = std::bitset<256>;

struct byte_extent {
  /// Lengths and counts stop growing here, past the size of any text.
  static constexpr std::uint64_t endless = std::uint64_t{1} << 60U;

  std::uint64_t least = 0;
  std::uint64_t most = 0;
  byte_set bytes{};

  [[nodiscard]] byte_extent then(const byte_extent& next) const {
    return {std::min(least + next.least, endless), std::min(most + next.most, endless),
            bytes | next.bytes};
  }

  [[nodiscard]] byte_extent either(const byte_extent& other) const {
    return {std::min(least, other.least), std::max(most, other.most), bytes | other.bytes};
  }

  [[nodiscard]] byte_extent times(std::uint64_t fewest_rounds, std::uint64_t most_rounds) const {
    const auto product = [](std::uint64_t length, std::uint64_t rounds) {
      return rounds != 0 && length > endless / rounds ? endless : length * rounds;
    };
    return {product(least, fewest_rounds), product(most, most_rounds),
            most_rounds == 0 ? byte_set{} : bytes};
  }

  /// Whether a run of these bytes goes on from word to word in ordinary text.
  [[nodiscard]] bool crosses_words() const { return bytes[' '] && bytes['e']; }
};

}  // namespace vyre::scan::detail::perl
