// Each lane of a warp fills its own part of a list of spans. They wait in shared memory, and the
// warp writes one lane's at a time, which turns scattered words into stores of whole sectors.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::anchored {

class span_writer {
  static constexpr unsigned span_words = sizeof(match_span) / sizeof(std::uint64_t);
  /// Odd, which keeps the lanes in different banks.
  static constexpr unsigned queue_words = 5 * span_words;

 public:
  /// For each thread of the block.
  static constexpr std::size_t shared_bytes = queue_words * sizeof(std::uint64_t);

  template <class Context>
  VYRE_HOST_DEVICE span_writer(Context& ctx, std::byte* shared, match_span* list)
      : queue_{reinterpret_cast<std::uint64_t*>(shared) + ctx.thread() * queue_words},
        next_{reinterpret_cast<std::uint64_t*>(list)} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool full() const { return words_ == queue_words; }

  VYRE_HOST_DEVICE void push(const match_span& found) {
    queue_[words_++] = found.start;
    queue_[words_++] = found.end;
    queue_[words_++] = found.id;
  }

  // Warp collectives.

  template <class Context>
  VYRE_HOST_DEVICE void write_full(Context& ctx) {
    write(ctx, full(), [](unsigned /*lane*/) { return queue_words; });
  }

  template <class Context>
  VYRE_HOST_DEVICE void write_all(Context& ctx) {
    write(ctx, words_ != 0, [&](unsigned lane) { return ctx.shuffle(words_, lane); });
  }

 private:
  template <class Context, class Words>
  VYRE_HOST_DEVICE void write(Context& ctx, bool wanted, Words words_of) {
    auto lanes = ctx.ballot(wanted);
    if (lanes == 0) return;
    const std::uint64_t* first_queue = queue_ - ctx.lane() * queue_words;
    ctx.sync_warp();
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = Context::countr_zero(lanes);
      std::uint64_t* to = ctx.shuffle(next_, lane);
      const unsigned words = words_of(lane);
      VYRE_UNROLL
      for (unsigned first = 0; first < queue_words; first += Context::lanes) {
        const unsigned word = first + ctx.lane();
        if (word < words) to[word] = first_queue[lane * queue_words + word];
      }
    }
    ctx.sync_warp();
    if (!wanted) return;
    next_ += words_;
    words_ = 0;
  }

  std::uint64_t* queue_;
  std::uint64_t* next_;
  unsigned words_ = 0;
};

}  // namespace vyre::scan::detail::anchored
