// What is compiled into a program. The manual gives the syntax and the limits.
#pragma once

#include <cstdint>
#include <string>

namespace vyre::scan {

/// Whose meaning a pattern has.
enum class dialect : std::uint8_t {
  hyperscan,
  /// The same, but a character that is typed in UTF-8 is one unit even without flag `8`.
  rules_file,
  /// ripgrep's with `--crlf`. Its classes are Unicode with flag `8`, and otherwise as `rules_file`.
  ripgrep,
  /// As `hyperscan`, but where Python's `re` reads a pattern in another way, that holds.
  python,
};

/// What a match must fill, as with grep's `-w` and `-x`.
enum class extent : std::uint8_t { any, word, line };

/// A pattern, and the id under which its matches are reported. Rules may share an id.
struct rule {
  std::uint32_t id;
  std::string pattern;
  /// Any of `i` (caseless), `s` (dot matches newline), `m` (multiline anchors), `x` (free spacing),
  /// `8` (UTF-8), `W` (Unicode classes), `H` (report only the id's first match) and `V` (the
  /// pattern may match the empty string).
  std::string flags{};
  std::string name{};  ///< Stands for the id in messages, unless it is empty.
  scan::dialect dialect = scan::dialect::hyperscan;
  scan::extent extent = scan::extent::any;
  /// Whether each line, less its LF or CRLF, is a subject of its own. Ends still count from the
  /// start of the text, and flag `H` still keeps one for the whole text.
  bool by_line = false;
};

}  // namespace vyre::scan
