// One byte for each character. As UTF-8, a Unicode `\w` takes some 700 positions. But rules tell
// few sets of characters apart, so each set gets a *code*, the text is rewritten in codes, and any
// class takes one position. ASCII stands for itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <vyre/scan/program.hpp>

namespace vyre::scan::detail {

struct alphabet {
  static constexpr std::uint32_t block_size = 256;
  /// For a byte that is part of no character.
  static constexpr std::uint8_t stray_byte = 0xFF;

  /// The code of each code point beyond ASCII, in blocks that are shared where they are equal.
  /// Without any, each byte is its own code.
  std::vector<std::uint16_t> block_of{};
  std::vector<std::uint8_t> codes{};
  /// Whether a CRLF is read as one LF. An automaton cannot tell its CR from a lone one in time.
  bool joins_crlf = false;
};

/// Null if the program reads the text as it is stored.
[[nodiscard]] const alphabet* alphabet_of(const program& rules);

class parsed_rules;
struct text_encoding;

/// Rules that read a text in the same way, and so can be one program.
struct rule_group {
  std::shared_ptr<parsed_rules> list;
  std::vector<std::size_t> indices;           ///< In the list, ascending.
  std::shared_ptr<text_encoding> encoding{};  ///< Null for UTF-8 as it is stored.
  /// The first rule whose word boundaries should be Unicode, and are ASCII for lack of codes.
  std::optional<std::size_t> ascii_words{};
};

/// One group, unless some rules gain much from codes that others cannot share: those that read
/// bytes beyond ASCII, or tell too many characters apart. Each id is in one group. Those
/// with Perl's syntax have one more, which reads the text as it is stored.
[[nodiscard]] std::vector<rule_group> group_by_alphabet(std::span<const rule> rules,
                                                        std::size_t most_groups);

/// As `scan::compile`. An error's `item()` counts in the whole list. With `lines_only`, a match
/// need only tell its line, as the one that holds its last byte.
[[nodiscard]] program compile_group(const rule_group& group, bool lines_only = false);

}  // namespace vyre::scan::detail
