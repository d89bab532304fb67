// What the syntax of rules proves about their Perl matches, before any is compiled. A rule that
// does not parse has none of these properties.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vyre/scan/rule.hpp>

namespace vyre::scan::detail {

/// Where a text may be cut, so that its parts, each searched alone, have the matches of the whole.
enum class line_cuts : std::uint8_t {
  none,
  /// After any newline. An empty match just past it belongs to the next part, if there is one.
  between_lines,
  after_lines,  ///< After any newline, since no match starts past a part's last.
};

/// `none` if some rule can read a newline, or tell the text's edges from those of a line.
[[nodiscard]] line_cuts cuts_allowed_by(std::span<const rule> rules);

/// Of a rule that is a row of characters and classes, and so has one match for each end. Its Perl
/// matches are all of those, less each that overlaps the one taken before it.
struct match_length {
  std::uint32_t units = 0;  ///< 0 for any other rule.
  bool utf8 = false;        ///< Whether they are characters, and not bytes.
  bool may_overlap = false;
};

/// One for each rule.
[[nodiscard]] std::vector<match_length> fixed_lengths(std::span<const rule> rules);

}  // namespace vyre::scan::detail
