// The inner loop of a search: one thread runs a matcher over a text.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/anchored/directed_text.hpp>

namespace vyre::scan::detail::anchored {

/// Runs `matcher` from `place` until it dies or comes to `limit`, a multiple of `word_bytes`, and
/// returns its best match before `limit`. It does not outlive the text.
template <class Context, class Matcher, class Text>
VYRE_HOST_DEVICE reach search(Matcher& matcher, const Text& text, std::uint64_t place,
                              std::uint64_t limit) {
  const std::uint64_t stop = min(limit, text.stop());
  std::uint64_t past_match = 0;
  while (place < stop && matcher.alive()) {
    const unsigned skipped = place % word_bytes;
    const bool plain = text.is_plain(place - skipped, word_bytes);
    std::uint64_t symbols = plain ? text.template word_at<Context>(place - skipped) >> (8 * skipped)
                                  : text.symbol_at(place);
    const unsigned count = plain ? word_bytes - skipped : 1;
    unsigned matched = 0;
    const auto step = [&](unsigned read, unsigned symbol_mask) {
      if (matcher.step(static_cast<unsigned>(symbols) & symbol_mask)) matched = read;
      symbols >>= 8U;
    };
    if (Matcher::deterministic && count == word_bytes) {
      VYRE_UNROLL
      for (unsigned read = 1; read <= word_bytes; ++read) step(read, 0xFF);
    } else {
      VYRE_ROLLED
      for (unsigned read = 1; read <= count && matcher.alive(); ++read)
        step(read, plain ? 0xFF : ~0U);
    }
    if (matched != 0) past_match = place + matched;
    place += count;
  }
  reach best = past_match == 0 ? 0 : make_reach(past_match - 1, matcher.rank());
  if (stop < limit) {
    matcher.for_each_column([&](std::uint32_t column) { best = max(best, text.beyond(column)); });
    matcher.stop();
  }
  return best;
}

}  // namespace vyre::scan::detail::anchored
