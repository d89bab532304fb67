// A stream's matches lag a few bytes behind its text, and a long list comes down in stretches. This
// holds back whichever is ahead, so that each part has a text and exactly its matches.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scan/scanned_part.hpp"

namespace vyre::cli {

using part_sink = std::function<void(const scanned_part&)>;

class part_cutter {
 public:
  explicit part_cutter(part_sink take) : take_{std::move(take)} {}

  /// The next bytes, which must last until `end_piece`.
  void begin_piece(const newline_index& piece);

  /// The next of the sorted list, from a stream that began at `offset`.
  void add(std::span<const scan::match> matches, std::uint64_t offset);
  void add(std::span<const scan::match_span> spans, std::uint64_t offset);

  /// No match that ends before `settled` is still to come.
  void end_piece(std::uint64_t settled, bool paused);

 private:
  void hand_on(std::uint64_t settled);
  void hand_on_text(std::string_view& text, std::uint64_t settled);

  part_sink take_;
  std::uint64_t offset_ = 0;  // Of the first byte that is not handed on.
  std::string held_;          // From there to this piece.
  std::string_view rest_;     // Of this piece.
  newline_index newlines_;
  std::vector<scan::match> matches_;
  std::vector<scan::match_span> spans_;
};

}  // namespace vyre::cli
