// A matcher's `replace` gives only the new text, while the formats need each match's place, rule
// and replacement. So the templates put marks around those: `|INDEX|MATCH|REPLACEMENT|`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scan/perl/found_matches.hpp"

namespace vyre::cli {

/// No UTF-8 has either. Where a text or a template has the first, it is replaced a second time with
/// the other, and the marks are where the two results differ.
inline constexpr char field_mark = '\xFF';
inline constexpr char other_field_mark = '\xFE';

/// One for each of `rules` rules.
std::vector<std::string> marked_templates(std::string_view replacement, std::size_t rules,
                                          char mark);

/// `twin` is the result with the other mark, or empty. `offsets` are a column's, or empty.
found_matches read_marks(host_array<char> marked, std::span<const char> twin,
                         std::span<const std::uint64_t> offsets);

}  // namespace vyre::cli
