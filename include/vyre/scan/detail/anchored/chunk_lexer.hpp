// One thread finds the tokens that begin in one chunk, from a given place on.
#pragma once

#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/anchored/matchers.hpp>
#include <vyre/scan/detail/anchored/reach_table.hpp>
#include <vyre/scan/detail/anchored/search.hpp>

namespace vyre::scan::detail::anchored {

/// A chunk is entered and left in a column of the reach table: that of the token which covers or
/// ends at the boundary. One more column stands for no such token.
struct lexer_input {
  forward_text text;
  matcher_image image;
  reach_table table;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t no_token() const { return table.columns; }

  /// What a chunk's lexer continues after if it is entered in `column`, or 0 if it cannot be.
  [[nodiscard]] VYRE_HOST_DEVICE reach entry(std::uint64_t chunk, std::uint32_t column) const {
    if (column == no_token()) return make_reach(max(chunk << table.chunk_bits, text.begin), 0);
    return chunk == 0 ? 0 : table.at(chunk - 1, column);
  }
};

inline constexpr unsigned window_bytes = sizeof(vector16);

/// Between two places.
struct token {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint32_t rank = 0;
};

/// The tokens of one turn: those that a window's flags show, and perhaps one after them. In the
/// masks, bit 2i is for the place before the window's byte i.
template <class Context>
struct turn_tokens {
  std::uint64_t window = 0;
  std::uint64_t first_start = 0;  ///< Of the search that enters the window.
  std::uint32_t starts = 0;
  std::uint32_t ends = 0;
  token last;  ///< None if its end is 0.

  [[nodiscard]] VYRE_HOST_DEVICE unsigned size() const {
    return Context::popcount(ends) + (last.end != 0 ? 1 : 0);
  }

  /// Of the last search that begins at one of `places`, or before the window.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t last_start(std::uint32_t places) const {
    return (starts & places) == 0 ? first_start : window + last_byte(starts & places);
  }

  VYRE_HOST_DEVICE static unsigned last_byte(std::uint32_t places) {
    return (31 - Context::countl_zero(places)) / 2;
  }
};

/// It works in short turns, so that the lanes of a warp stay together whatever their tokens are.
template <matcher_kind Kind, class Context>
class chunk_lexer {
 public:
  using tokens = turn_tokens<Context>;

  /// `cells` has `window_bytes` items, or none if the tokens are only counted.
  VYRE_HOST_DEVICE chunk_lexer(Context& ctx, const thread_memory& memory, const lexer_input& input,
                               std::uint64_t chunk, lane_words cells)
      : ctx_{ctx},
        input_{input},
        matcher_{memory, input.image},
        cells_{cells},
        limit_{min(input.table.boundary(chunk), input.text.end)} {}

  VYRE_HOST_DEVICE void begin_at(std::uint64_t place) {
    exit_ = input_.no_token();
    restart(place);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool running() const { return start_ < limit_; }

  VYRE_HOST_DEVICE tokens turn() {
    tokens found;
    if constexpr (Kind == matcher_kind::table) {
      if (input_.text.is_plain(place_ - place_ % window_bytes, window_bytes)) {
        const bool failed = skim(found);
        if (failed || place_ == limit_) conclude(found);
        return found;
      }
    }
    matcher_.start(input_.text.symbol_before(start_));
    const reach best = search<Context>(matcher_, input_.text, start_,
                                       input_.table.boundary(start_ >> input_.table.chunk_bits));
    best_end_ = place_of(best);
    best_rank_ = rank_of(best);
    conclude(found);
    return found;
  }

  /// Removes the first of the latest turn's tokens.
  VYRE_HOST_DEVICE token take_first(tokens& found) const {
    token first = found.last;
    if constexpr (Kind == matcher_kind::table) {
      if (found.ends != 0) {
        const unsigned byte = Context::countr_zero(found.ends) / 2;
        first = {found.last_start(~found.ends & (found.ends - 1)), found.window + byte,
                 matcher_.rank_in(cells_[byte])};
        found.ends &= found.ends - 1;
        return first;
      }
    }
    found.last.end = 0;
    return first;
  }

  /// All the tokens before this place have been given, and those to come depend on it alone.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t start() const { return start_; }
  /// How far the search from `start()` has come.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t place() const { return place_; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t exit() const { return exit_; }

 private:
  VYRE_HOST_DEVICE void restart(std::uint64_t place) {
    start_ = place_ = place;
    best_end_ = 0;
    if constexpr (Kind == matcher_kind::table) {
      if (running()) matcher_.rest(input_.text.symbol_before(place));
    }
  }

  /// For a search that has died or come to the chunk's end.
  VYRE_HOST_DEVICE void conclude(tokens& found) {
    const crossing past = input_.table.look_up(ctx_, matcher_, start_);
    found.last = {start_, best_end_, best_rank_};
    if (past.found != 0) {
      found.last = {start_, place_of(past.found), rank_of(past.found)};
      exit_ = past.column;
    }
    restart(max(found.last.end, start_ + 1));
  }

  // Most searches die just after their longest match, or on their first or second byte, and then
  // the next begins where they died. Any other *fails*: the lexer must go back, and what the rest
  // of the window gave is void. Returns whether one did.
  VYRE_HOST_DEVICE bool skim(tokens& found) {
    constexpr std::uint32_t even_bits = 0x5555'5555;
    const unsigned first = place_ % window_bytes;
    found.window = place_ - first;
    found.first_start = start_;
    const std::uint32_t flags = matcher_.template skim<Context>(
        Context::load_readonly(at_address<vector16>(input_.text.origin + found.window)), first,
        cells_);
    const std::uint32_t deaths = flags / cell_dies & even_bits;
    const std::uint32_t young = deaths << 2U | (place_ - start_ < 2 ? 1U << 2 * first : 0);
    const std::uint32_t failures = deaths & ~flags & ~young;
    const std::uint32_t valid = ~failures & (failures - 1) & even_bits;
    found.starts = deaths & valid;
    found.ends = found.starts & flags;

    start_ = found.last_start(valid);
    place_ = found.window + window_bytes;
    if (found.starts != 0) best_end_ = 0;
    if (const std::uint32_t matches = flags & valid & ~deaths; matches > found.starts) {
      best_end_ = found.window + tokens::last_byte(matches);
      if (cells_.stride != 0) best_rank_ = matcher_.rank_in(cells_[tokens::last_byte(matches)]);
    }
    if (failures != 0) matcher_.stop();
    return failures != 0;
  }

  Context& ctx_;
  const lexer_input& input_;
  matcher<Kind, Context> matcher_;
  lane_words cells_;
  std::uint64_t limit_;
  std::uint64_t start_ = limit_;
  std::uint64_t place_ = limit_;
  std::uint64_t best_end_ = 0;  // Of the longest match from `start_` so far, or 0.
  std::uint32_t best_rank_ = 0;
  std::uint32_t exit_ = 0;
};

}  // namespace vyre::scan::detail::anchored
