// When an input is scanned again from its start, passes on only what the first scan did not reach.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "scan/part_cutter.hpp"
#include "scan/scanned_part.hpp"

namespace vyre::cli {

class unseen_parts {
 public:
  explicit unseen_parts(part_sink take) : take_{std::move(take)} {}

  void restart() { at_ = {}; }

  void add(scanned_part part) {
    const std::uint64_t first = at_.offset;
    const std::uint64_t last = first + part.text.size();
    const std::size_t seen = count_seen(part.matches);
    if (last != first) at_ = {last, 0};
    at_.matches += static_cast<std::size_t>(
        part.matches.end() - std::ranges::lower_bound(part.matches, last, {}, &scan::match::end));
    if (last < seen_.offset) return;
    part.text.remove_prefix(std::max(seen_.offset, first) - first);
    part.matches = part.matches.subspan(seen);
    if (!part.spans.empty()) part.spans = part.spans.subspan(seen);
    seen_ = std::max(seen_, at_);
    take_(part);
  }

 private:
  /// In the text and its list. Matches are counted only at one offset, since the lists of two scans
  /// need agree only on the lines that match, and one may have paused where the other does not.
  struct place {
    std::uint64_t offset = 0;
    std::size_t matches = 0;  ///< Those that end there.
    auto operator<=>(const place&) const = default;
  };

  [[nodiscard]] std::size_t count_seen(std::span<const scan::match> matches) const {
    if (at_ >= seen_) return 0;
    const auto there = std::ranges::equal_range(matches, seen_.offset, {}, &scan::match::end);
    const std::size_t passed = at_.offset == seen_.offset ? at_.matches : 0;
    return static_cast<std::size_t>(there.begin() - matches.begin()) +
           std::min(there.size(), seen_.matches - passed);
  }

  part_sink take_;
  place at_;
  place seen_;
};

}  // namespace vyre::cli
