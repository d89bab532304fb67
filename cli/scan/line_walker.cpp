#include "scan/line_walker.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace vyre::cli {

void line_walker::write(const scanned_part& part) {
  std::string_view text = part.text;
  const auto take = [&](std::size_t bytes) {
    offset_ += bytes;
    return std::exchange(text, text.substr(bytes)).substr(0, bytes);
  };
  auto next = part.matches.begin();
  while ((!text.empty() || next != part.matches.end()) && !has_enough()) {
    if (!is_inside_line_) {
      // An empty match at offset 0 has no last byte, and goes to the first line.
      const std::size_t clear =
          next == part.matches.end() ? text.size() : std::max(next->end, offset_ + 1) - 1 - offset_;
      pass_lines(take(text.substr(0, clear).rfind('\n') + 1), part.newlines);
    }
    const std::size_t newline = text.find('\n');
    const bool ends = newline != std::string_view::npos;
    const std::string_view bytes = take(ends ? newline + 1 : text.size());
    for (; next != part.matches.end() && next->end <= offset_; ++next) {
      const auto place = std::ranges::lower_bound(ids_, next->id);
      if (place == ids_.end() || *place != next->id) ids_.insert(place, next->id);
    }
    if (ends) {
      end_line(bytes.substr(0, newline));
      ids_.clear();
    } else {
      begin_line(bytes);
    }
    is_inside_line_ = !ends && (is_inside_line_ || !bytes.empty() || !ids_.empty());
  }
}

std::uint64_t line_walker::finish() {
  if (is_inside_line_) end_line({});
  return selected();
}

}  // namespace vyre::cli
