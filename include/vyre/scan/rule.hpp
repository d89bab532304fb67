// What is compiled into a program. docs/regex.md gives the syntax and the limits.
#pragma once

#include <cstdint>
#include <string>

namespace vyre::scan {

/// A pattern, and the id under which its matches are reported. Rules may share an id.
struct rule {
  std::uint32_t id;
  std::string pattern;
  /// Any of `i` (caseless), `s` (dot matches newline), `m` (multiline anchors), `8` (UTF-8),
  /// `H` (report only the id's first match) and `V` (the pattern may match the empty string).
  std::string flags{};
};

}  // namespace vyre::scan
