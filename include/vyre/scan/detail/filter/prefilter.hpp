// The filter's first step: a warp tests the text against the bitmap as fast as it arrives.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>
#include <vyre/scan/detail/filter/key_finder.hpp>
#include <vyre/scan/detail/filter/step_meter.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

/// What a lane tests in one round: a bit of a word for each byte.
inline constexpr unsigned prefilter_lane_bytes = 32;

/// A lane's bytes, folded, and the 8 after them.
class prefilter_bytes {
 public:
  template <class Context>
  VYRE_HOST_DEVICE void load(const text_view& text, std::uint64_t place) {
    if (place >= text.begin && place + sizeof quads_ <= text.end) {
      VYRE_UNROLL
      for (unsigned first = 0; first < own_quads; first += 4) {
        const vector16 vector = Context::load_readonly(text.at<vector16>(place) + first / 4);
        VYRE_UNROLL
        for (unsigned index = 0; index < 4; ++index) quads_[first + index] = vector.word[index];
      }
      const std::uint64_t after =
          Context::load_readonly(text.at<std::uint64_t>(place + prefilter_lane_bytes));
      quads_[own_quads] = static_cast<std::uint32_t>(after);
      quads_[own_quads + 1] = static_cast<std::uint32_t>(after >> 32U);
    } else if (place < text.end) {
      const auto bytes = unaligned_bytes<sizeof quads_ / 8>::near_an_edge(text, place);
      VYRE_UNROLL
      for (unsigned index = 0; index < own_quads + 2; ++index) quads_[index] = bytes.quad(index);
    }
  }

  /// Bit i tells whether the window at byte i may be a key.
  template <class Context>
  VYRE_HOST_DEVICE std::uint32_t test(const hasher& own, const key_bitmap& bitmap,
                                      const std::uint32_t* words) const {
    if (own.stride == 1) return test<Context, 1>(own, bitmap, words);
    if (own.stride == 2) return test<Context, 2>(own, bitmap, words);
    return own.stride == 4 ? test<Context, 4>(own, bitmap, words)
                           : test<Context, 8>(own, bitmap, words);
  }

 private:
  static constexpr unsigned own_quads = prefilter_lane_bytes / 4;

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t folded_quad(unsigned byte) const {
    const std::uint32_t low = quads_[byte / 4] | case_bits;
    if (byte % 4 == 0) return low;
    return Context::funnel_shift_left(low, quads_[byte / 4 + 1] | case_bits, 32 - byte % 4 * 8);
  }

  template <class Context, unsigned Stride>
  VYRE_HOST_DEVICE std::uint32_t test(const hasher& own, const key_bitmap& bitmap,
                                      const std::uint32_t* words) const {
    std::uint32_t hits = 0;
    VYRE_UNROLL
    for (unsigned byte = prefilter_lane_bytes; byte > 0;) {
      byte -= Stride;
      const std::uint32_t hashed =
          own.hash(folded_quad<Context>(byte), folded_quad<Context>(byte + 4));
      const std::uint32_t word = words[bitmap.word_of(hashed)];
      hits = hits * own.stride_multiplier +
             (word >> key_bitmap::first_bit(hashed) & word >> key_bitmap::second_bit(hashed) & 1U);
    }
    return hits;
  }

  std::uint32_t quads_[own_quads + 2]{};
};

struct prefilter_progress {
  std::uint64_t next_place;
  std::uint32_t round;  ///< Within the stripe.
  /// By hasher: the last round's hits that the finder has yet to get.
  std::uint32_t windows[max_hashers];

  template <class Context>
  VYRE_HOST_DEVICE static prefilter_progress at_first(Context& ctx, const filter_job& job) {
    return {ctx.block() * job.stripe_rounds * job.round_bytes +
                std::uint64_t{ctx.thread()} * prefilter_lane_bytes,
            0,
            {}};
  }
};

/// A block reads a stripe of the text at a time, so that the rules which it needs stay cached.
template <class Context>
class prefilter {
 public:
  VYRE_HOST_DEVICE prefilter(Context& ctx, const filter_data& data, const filter_job& job,
                             const std::uint32_t* bitmap, prefilter_progress& progress)
      : ctx_{ctx}, data_{data}, job_{job}, bitmap_{bitmap}, at_{progress} {}

  /// A warp collective. Returns false if it stopped early because `hits` is full.
  template <class Finder>
  VYRE_HOST_DEVICE bool search(Finder& finder, candidate_queue& hits) {
    prefilter_bytes bytes;
    bytes.load<Context>(job_.text, at_.next_place);
    VYRE_ROLLED
    while (true) {
      const bool waiting = ctx_.any(has_windows());
      const bool ended = !waiting && !ctx_.any(at_.next_place < job_.text.end);
      if (finder.is_full() || ended) {
        if (!finder.work(hits, ended)) return false;
        if (ended) return true;
      }
      if (waiting) {
        hand_over_a_window(finder);
      } else if (!job_.is_first() && at_.round == 0 && !is_stripe_wanted()) {
        at_.next_place += job_.bytes_to_next_stripe + stripe_bytes() - job_.round_bytes;
        bytes.load<Context>(job_.text, at_.next_place);
      } else {
        test_round(bytes);
      }
    }
  }

 private:
  [[nodiscard]] VYRE_HOST_DEVICE bool has_windows() const {
    std::uint32_t all = 0;
    VYRE_UNROLL
    for (const std::uint32_t windows : at_.windows) all |= windows;
    return all != 0;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t stripe_bytes() const {
    return std::uint64_t{job_.stripe_rounds} * job_.round_bytes;
  }

  // A run is checked only now and then, so it may pass its limit by a little.
  [[nodiscard]] VYRE_HOST_DEVICE bool is_stripe_wanted() const {
    const std::uint64_t first =
        at_.next_place - std::uint64_t{ctx_.thread()} * prefilter_lane_bytes;
    const std::uint64_t reach = job_.budget.run_symbols + 2 * step_meter<Context>::long_run;
    if (!job_.sink.revisits_between(ctx_, first, first + stripe_bytes() + reach)) return false;
    if (ctx_.thread() == 0) job_.sink.work.add_to_filter(ctx_, stripe_bytes());
    return true;
  }

  // The next round's bytes are then on their way while the hits are dealt with.
  VYRE_HOST_DEVICE void test_round(prefilter_bytes& bytes) {
    VYRE_ROLLED
    for (std::uint32_t index = data_.hasher_count; index-- > 0;) {
      // They move up instead of being indexed, which keeps them in registers.
      VYRE_UNROLL
      for (std::uint32_t later = max_hashers - 1; later > 0; --later)
        at_.windows[later] = at_.windows[later - 1];
      const std::uint32_t windows =
          bytes.test<Context>(data_.hashers[index], data_.bitmap, bitmap_);
      at_.windows[0] = at_.next_place < job_.text.end ? windows : 0;
    }
    if (++at_.round == job_.stripe_rounds) at_.round = 0;
    at_.next_place += last_move();
    bytes.load<Context>(job_.text, at_.next_place);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t last_move() const {
    return at_.round != 0 ? job_.round_bytes : job_.bytes_to_next_stripe;
  }

  template <class Finder>
  VYRE_HOST_DEVICE void hand_over_a_window(Finder& finder) {
    std::uint32_t chosen = 0;
    std::uint32_t hasher_index = 0;
    VYRE_UNROLL
    for (std::uint32_t index = 0; index < max_hashers; ++index) {
      if (chosen != 0) continue;
      chosen = at_.windows[index];
      hasher_index = index;
      at_.windows[index] &= chosen - 1;
    }
    finder.add_if(
        chosen != 0,
        window_hit::of(at_.next_place - last_move() + Context::countr_zero(chosen), hasher_index));
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  const std::uint32_t* bitmap_;
  prefilter_progress& at_;
};

}  // namespace vyre::scan::detail
