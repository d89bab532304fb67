// How an input and its matches reach the formats, a part at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <vyre/scan/match.hpp>

#include "scan/newline_index.hpp"

namespace vyre::cli {

struct scanned_part {
  std::string_view text;  ///< The next bytes.
  /// The next of the sorted list: all that end within the text so far, or just after it.
  std::span<const scan::match> matches;
  std::span<const scan::match_span> spans{};  ///< The same with their starts, if those are wanted.
  /// If the input has nothing more for the moment: the few bytes whose matches are not yet known.
  std::string_view waiting{};
  newline_index newlines{};
};

}  // namespace vyre::cli
