// Divides the letters into the symbols that one rule tells apart, and answers its tests for them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/scan/detail/tables/alphabet.hpp>
#include <vyre/scan/detail/tables/attempt_dfa.hpp>

#include "scan/perl/code/code_image.hpp"

namespace vyre::scan::detail::perl {

class rule_symbols {
 public:
  /// It is that of `letter::stray`, about which nothing is known.
  static constexpr std::uint16_t stray = 0;

  std::vector<std::uint16_t> by_letter;
  alphabet characters;
  bool reads_characters = false;

  rule_symbols(const code_image& image, const rule_code& rule);

  [[nodiscard]] std::uint16_t count() const { return static_cast<std::uint16_t>(facts_.size()); }

  [[nodiscard]] bool is_byte(std::uint16_t symbol, std::uint32_t byte) const {
    return facts_[symbol].byte == byte;
  }
  [[nodiscard]] bool is_in(std::uint16_t symbol, std::uint32_t class_index) const;

  /// For an `anchor` or a `context`.
  [[nodiscard]] bool passes(const instruction& test, std::uint16_t behind,
                            std::uint16_t ahead) const;

  /// The first symbol that does the same for every test that has it behind.
  [[nodiscard]] std::uint16_t as_behind(std::uint16_t symbol) const { return behind_[symbol]; }

 private:
  struct facts {
    std::uint32_t byte = absent;
    std::uint32_t code_point = absent;  ///< Beyond ASCII.
    bool begins_crlf = false;
    std::uint32_t kind_ahead = 0;
    std::uint32_t kind_behind = 0;
  };

  [[nodiscard]] std::vector<std::uint32_t> assign_codes(std::span<const instruction> tests);
  [[nodiscard]] bool is_in(const facts& own, std::uint32_t class_index) const;
  void merge_behind(std::span<const instruction> tests);

  const code_image& image_;
  std::vector<facts> facts_;  // Of one letter of each symbol.
  std::vector<std::uint16_t> behind_;
};

}  // namespace vyre::scan::detail::perl
