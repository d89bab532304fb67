// One byte for each character. As UTF-8, a Unicode `\w` takes some 700 positions. But rules tell
// few sets of characters apart, so each set gets a *code*, the text is rewritten in codes, and any
// class takes one position. ASCII stands for itself. A program that calls this links vyre::io.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vyre/scan/program.hpp>
#include <vyre/scan/rule.hpp>

namespace vyre::scan::detail {

/// The code of each code point beyond ASCII, in blocks that are shared where they are equal.
struct alphabet {
  static constexpr std::uint32_t block_size = 256;
  /// For a byte that is part of no character.
  static constexpr std::uint8_t stray_byte = 0xFF;

  std::vector<std::uint16_t> block_of;
  std::vector<std::uint8_t> codes;
};

struct coded_program {
  program rules;
  std::optional<alphabet> codes;  ///< None if the program reads the text as it is stored.
};

/// Compiles for codes if that gains something, no rule reads bytes beyond ASCII, and the codes
/// suffice. Only codes give ripgrep's word boundaries their Unicode meaning.
coded_program compile_for_codes(std::span<const rule> rules, bool lines_only);

}  // namespace vyre::scan::detail
