// One thread finds the tokens that begin in one chunk, from a given place on.
#pragma once

#include <cstdint>

#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/scan/spans/reach_table.hpp>
#include <vyre/scan/spans/walk.hpp>
#include <vyre/scan/spans/walkers.hpp>

namespace vyre::scan::detail::spans {

/// A chunk is entered and left in a column of the reach table: that of the token which covers or
/// ends at the boundary. One more column stands for no such token.
struct lexer_input {
  forward_text text;
  walk_image image;
  reach_table table;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t no_token() const { return table.columns; }

  /// What a chunk's lexer continues after if it is entered in `column`, or 0 if it cannot be.
  [[nodiscard]] VYRE_HOST_DEVICE reach entry(std::uint64_t chunk, std::uint32_t column) const {
    if (column == no_token()) return make_reach(max(chunk << table.chunk_bits, text.begin), 0);
    return chunk == 0 ? 0 : table.at(chunk - 1, column);
  }
};

/// Takes the tokens, if only their number matters.
struct no_sink {
  static constexpr bool takes_tokens = false;
  VYRE_HOST_DEVICE void operator()(std::uint64_t /*index*/, std::uint64_t /*start*/,
                                   std::uint64_t /*end*/, std::uint32_t /*rank*/) const {}
};

/// It works in short turns, so that the lanes of a warp stay together whatever their tokens are.
template <walker_kind Kind, class Context, class Sink>
class chunk_lexer {
 public:
  VYRE_HOST_DEVICE chunk_lexer(Context& ctx, const thread_memory& memory, const lexer_input& input,
                               std::uint64_t chunk, Sink sink)
      : ctx_{ctx},
        input_{input},
        walker_{memory, input.image},
        sink_{sink},
        limit_{min(input.table.boundary(chunk), input.text.end)} {}

  VYRE_HOST_DEVICE void begin_at(std::uint64_t place) {
    count_ = 0;
    exit_ = input_.no_token();
    restart(place);
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool running() const { return start_ < limit_; }

  VYRE_HOST_DEVICE void turn() {
    if constexpr (Kind == walker_kind::table) {
      if (skim()) return;
    }
    take_one_token();
  }

  /// All the tokens before this place are counted, and the lexer's future depends on it alone.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t start() const { return start_; }
  /// How far the walk from `start()` has come.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t place() const { return place_; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t count() const { return count_; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t exit() const { return exit_; }

 private:
  static constexpr unsigned window_bytes = sizeof(vector16);

  VYRE_HOST_DEVICE void restart(std::uint64_t place) {
    start_ = place_ = place;
    walker_.stop();
    if (running()) context_ = input_.text.symbol_before(place);
  }

  VYRE_HOST_DEVICE void take(reach found) {
    sink_(count_++, start_, place_of(found), rank_of(found));
    restart(place_of(found));
  }

  /// Takes the token that the walker is in if that runs past the chunk.
  VYRE_HOST_DEVICE bool cross() {
    const crossing past = input_.table.look_up(ctx_, walker_, start_);
    if (past.found == 0) return false;
    exit_ = past.column;
    take(past.found);
    return true;
  }

  VYRE_HOST_DEVICE void take_one_token() {
    walker_.start(input_.text.symbol_before(start_));
    const reach found = walk<Context>(walker_, input_.text, start_,
                                      input_.table.boundary(start_ >> input_.table.chunk_bits));
    if (cross()) return;
    if (found != 0) return take(found);
    restart(start_ + 1);
  }

  // Most tokens end just where their walk dies, and need no way back. This takes those of one
  // window, and returns false if it leaves one that is not like that.
  VYRE_HOST_DEVICE bool skim() {
    const unsigned first = place_ % window_bytes;
    const std::uint64_t window = place_ - first;
    if (!input_.text.is_plain(window, window_bytes)) return false;
    const vector16 bytes =
        Context::load_readonly(at_address<vector16>(input_.text.origin + window));
    std::uint32_t cells[window_bytes];
    const table_walker::cuts cuts = walker_.template skim<Context>(bytes, first, context_, cells);
    const std::uint32_t valid = ~cuts.failures & (cuts.failures - 1);
    const auto start_before = [&](std::uint32_t bytes_before) {
      const std::uint32_t restarts = cuts.restarts & bytes_before;
      return restarts == 0 ? start_ : window + (31 - Context::countl_zero(restarts));
    };
    if constexpr (Sink::takes_tokens) {
      for (std::uint32_t ends = cuts.matches & valid; ends != 0; ends &= ends - 1) {
        const unsigned index = Context::countr_zero(ends);
        sink_(count_++, start_before((1U << index) - 1), window + index,
              walker_.rank_in(cells[index]));
      }
    } else {
      count_ += Context::popcount(cuts.matches & valid);
    }
    start_ = start_before(valid);
    place_ = window + window_bytes;
    context_ = bytes.word[3] >> 24U;
    return cuts.failures == 0 && (place_ < limit_ || cross());
  }

  Context& ctx_;
  const lexer_input& input_;
  walker<Kind, Context> walker_;
  Sink sink_;
  std::uint64_t limit_;
  std::uint64_t start_ = limit_;
  std::uint64_t place_ = limit_;
  std::uint64_t count_ = 0;
  unsigned context_ = 0;  // The symbol before `place_`.
  std::uint32_t exit_ = 0;
};

}  // namespace vyre::scan::detail::spans
