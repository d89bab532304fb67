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

/// For each rule, whether every end is that of one Perl match. So it is for a row of characters and
/// classes that cannot overlap itself.
[[nodiscard]] std::vector<bool> ends_are_matches(std::span<const rule> rules);

}  // namespace vyre::scan::detail
