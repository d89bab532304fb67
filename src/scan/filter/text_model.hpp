// A guess at how often a literal occurs, made before any text is seen. Rules are written about
// their text, so the bytes and the runs of bytes that many rules hold are taken to be common in it.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scan/filter/letters.hpp"
#include "scan/sweep/activity.hpp"

namespace vyre::scan::detail {

/// Frequencies are occurrences for each byte of text. A wrong one costs time, and never a match.
class text_model {
 public:
  static constexpr std::array<std::size_t, 4> gram_lengths{2, 3, 4, 8};

  /// `letters` is about how many the rules have.
  explicit text_model(std::uint64_t letters)
      : gram_bits_{min(static_cast<unsigned>(std::bit_width(letters)) + 5, 23U)},
        gram_counts_(std::size_t{1} << gram_bits_) {
    for (std::uint32_t byte = 0; byte < chances_.size(); ++byte)
      chances_[byte] = usual_frequency(byte);
  }

  void count(letter seen) {
    ++byte_counts_[seen.byte];
    ++letters_;
  }

  /// Counts the beginnings of `literal` that are longer than `counted`.
  void count_grams(std::span<const letter> literal, std::size_t counted = 0) {
    for (const std::size_t length : gram_lengths) {
      if (length <= counted || length > literal.size()) continue;
      std::uint8_t& count = gram_counts_[gram_index(literal.first(length))];
      if (count < 255) ++count;
    }
  }

  /// After the last `count`.
  void settle() {
    for (std::uint32_t byte = 0; byte < chances_.size(); ++byte) {
      const double share = byte_counts_[byte] / (letters_ + 64);
      chances_[byte] = std::pow(max(chances_[byte], share), predictability);
    }
  }

  [[nodiscard]] double chance_of(letter wanted) const {
    return chances_[wanted.byte] + (wanted.caseless ? chances_[wanted.byte ^ case_bit] : 0);
  }

  /// Given the letters before it. Padding, such as zeros, blanks and dashes, comes in runs.
  [[nodiscard]] double chance_of_last(std::span<const letter> literal) const {
    const letter last = literal.back();
    const bool is_padding =
        literal.size() > 1 && literal[literal.size() - 2].byte == last.byte &&
        (automata::kind_of(last.byte) != automata::kinds::word || last.byte == '_');
    return max(chance_of(last), is_padding ? padding_chance : 0);
  }

  /// From its letters alone.
  [[nodiscard]] double chance_of(std::span<const letter> literal) const {
    double chance = 1;
    for (std::size_t length = 1; length <= literal.size(); ++length)
      chance *= chance_of_last(literal.first(length));
    return chance;
  }

  /// From its letters, and from the other places in the rules that have its rarest run.
  [[nodiscard]] double frequency(std::span<const letter> literal) const {
    std::size_t length = 0;
    for (const std::size_t each : gram_lengths) length = each <= literal.size() ? each : length;
    std::uint8_t rarest = length == 0 ? 0 : 255;
    for (std::size_t first = 0; rarest > 1 && first + length <= literal.size(); ++first) {
      rarest = min(rarest, gram_counts_[gram_index(literal.subspan(first, length))]);
    }
    // A few rules say little about a text.
    return chance_of(literal) + (max(rarest, std::uint8_t{1}) - 1) / (letters_ + 16384);
  }

 private:
  /// Real text repeats itself more than independent letters would.
  static constexpr double predictability = 0.85;
  static constexpr double padding_chance = 0.6;

  [[nodiscard]] std::size_t gram_index(std::span<const letter> gram) const {
    std::uint64_t packed = 0;
    for (const letter each : gram) packed = packed << 8U | each.folded();
    return packed * 0x9E3779B97F4A7C15U >> (64 - gram_bits_);
  }

  unsigned gram_bits_;
  std::vector<std::uint8_t> gram_counts_;  // By hash.
  std::array<double, 256> chances_{};
  std::array<std::uint32_t, 256> byte_counts_{};
  double letters_ = 0;
};

}  // namespace vyre::scan::detail
