#include "scan/part_cutter.hpp"

#include <algorithm>
#include <cstddef>

namespace vyre::cli {

void part_cutter::begin_piece(const newline_index& piece) {
  newlines_ = piece;
  rest_ = piece.text;
}

void part_cutter::add(std::span<const scan::match> matches, std::uint64_t offset) {
  for (const scan::match& found : matches) matches_.push_back({offset + found.end, found.id});
  if (!matches_.empty()) hand_on(matches_.back().end);
}

void part_cutter::add(std::span<const scan::match_span> spans, std::uint64_t offset) {
  for (const scan::match_span& found : spans) {
    spans_.push_back({offset + found.start, offset + found.end, found.id});
    matches_.push_back({offset + found.end, found.id});
  }
  if (!matches_.empty()) hand_on(matches_.back().end);
}

void part_cutter::end_piece(std::uint64_t settled, bool paused) {
  hand_on(settled);
  held_ += rest_;
  begin_piece({});
  if (paused) take_({.text = {}, .matches = {}, .waiting = held_});
}

void part_cutter::hand_on(std::uint64_t settled) {
  if (settled == 0) return;
  std::string_view held = held_;
  hand_on_text(held, settled);
  held_.erase(0, held_.size() - held.size());
  if (held_.empty()) hand_on_text(rest_, settled);
}

// The matches that end just after the text's last byte go with it, so they must be settled too.
void part_cutter::hand_on_text(std::string_view& text, std::uint64_t settled) {
  const std::string_view part = text.substr(0, std::max(settled - 1, offset_) - offset_);
  text.remove_prefix(part.size());
  offset_ += part.size();
  const auto later = std::ranges::upper_bound(matches_, offset_, {}, &scan::match::end);
  const auto count = static_cast<std::size_t>(later - matches_.begin());
  const std::span<const scan::match_span> spans =
      std::span{spans_}.first(std::min(count, spans_.size()));
  if (part.empty() && count == 0) return;
  take_({part, std::span{matches_}.first(count), spans, {}, newlines_});
  matches_.erase(matches_.begin(), later);
  spans_.erase(spans_.begin(), spans_.begin() + static_cast<std::ptrdiff_t>(spans.size()));
}

}  // namespace vyre::cli
