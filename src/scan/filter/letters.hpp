// The bytes that a position takes, in a form that is quick to count, fold and list.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/scan/detail/tables/filter_tables.hpp>

#include "automata/condition.hpp"

namespace vyre::scan::detail {

using automata::symbol_set;

class byte_set {
 public:
  byte_set() = default;

  /// The marks are left out.
  explicit byte_set(const symbol_set& symbols)
      : words_{vyre::detail::copy_bits<decltype(words_)>(&symbols)} {}

  [[nodiscard]] bool has(std::uint32_t byte) const {
    return ((words_[byte / 64] >> (byte % 64)) & 1U) != 0;
  }
  void add(std::uint32_t byte) { words_[byte / 64] |= std::uint64_t{1} << (byte % 64); }

  /// Each byte with its case bit set.
  [[nodiscard]] byte_set folded() const {
    byte_set result = *this;
    for (std::uint64_t& word : result.words_) word = (word >> case_bit | word) << case_bit;
    return result;
  }

  [[nodiscard]] std::uint32_t size() const {
    int count = 0;
    for (const std::uint64_t word : words_) count += word == 0 ? 0 : std::popcount(word);
    return static_cast<std::uint32_t>(count);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = 0; index < words_.size(); ++index) {
      for (std::uint64_t rest = words_[index]; rest != 0; rest &= rest - 1) {
        visit(64 * index + static_cast<std::uint32_t>(std::countr_zero(rest)));
      }
    }
  }

 private:
  std::array<std::uint64_t, 4> words_{};
};

/// A byte of a literal, and whether the byte with the other case bit will do as well.
struct letter {
  std::uint8_t byte;
  bool caseless;

  /// The member of `bytes`, or the two, that fold to `folded`.
  static letter in(const byte_set& bytes, std::uint32_t folded) {
    const bool set = bytes.has(folded);
    return {static_cast<std::uint8_t>(set ? folded : folded ^ case_bit),
            set && bytes.has(folded ^ case_bit)};
  }

  [[nodiscard]] std::uint32_t folded() const { return byte | case_bit; }

  [[nodiscard]] bool is_among(const symbol_set& symbols) const {
    const auto has = [&](std::uint32_t wanted) {
      return symbols[wanted] || (wanted == '\n' && symbols[final_newline]);
    };
    return has(byte) || (caseless && has(byte ^ case_bit));
  }
};

/// The letters at the beginning of both that are the same, case aside.
inline std::size_t common_length(std::span<const letter> one, std::span<const letter> other) {
  const std::size_t most = min(one.size(), other.size());
  std::size_t length = 0;
  while (length < most && one[length].folded() == other[length].folded()) ++length;
  return length;
}

}  // namespace vyre::scan::detail
