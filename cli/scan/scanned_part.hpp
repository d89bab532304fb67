// How an input and its matches reach the formats, a part at a time.
#pragma once

#include <span>
#include <string_view>

#include <vyre/scan/match.hpp>

namespace vyre::cli {

/// No match ends past the text so far, and no later one ends over a byte before its end.
struct scanned_part {
  std::string_view text;                 ///< The next bytes.
  std::span<const scan::match> matches;  ///< The next of the sorted list.
  bool paused = false;                   ///< Whether the input has nothing more for the moment.
};

}  // namespace vyre::cli
