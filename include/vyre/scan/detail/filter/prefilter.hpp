// The filter's first step: a warp tests the text against the bitmap as fast as it arrives.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>
#include <vyre/scan/detail/filter/key_finder.hpp>
#include <vyre/scan/detail/filter/window_tests.hpp>

namespace vyre::scan::detail {

struct prefilter_progress {
  std::uint64_t next_place;
  std::uint32_t round;  ///< Within the stripe.
  waiting_windows windows;

  template <class Context>
  VYRE_HOST_DEVICE static prefilter_progress at_first(Context& ctx, const filter_job& job) {
    return {ctx.block() * job.stripe_rounds * job.round_bytes +
                std::uint64_t{ctx.thread()} * window_test<Context::lanes>::bytes,
            0,
            {}};
  }
};

/// A block reads a stripe of the text at a time, so that the rules which it needs stay cached.
template <class Context>
class prefilter {
 public:
  VYRE_HOST_DEVICE prefilter(Context& ctx, const filter_data& data, const filter_job& job,
                             const std::uint32_t* bitmap, std::byte* shared,
                             prefilter_progress& progress)
      : ctx_{ctx}, data_{data}, job_{job}, bitmap_{bitmap}, windows_{shared}, at_{progress} {}

  /// A warp collective. Returns false if it stopped early because `hits` is full.
  template <class Finder>
  VYRE_HOST_DEVICE bool search(Finder& finder, candidate_queue& hits) {
    windows_.template load<Context>(job_.text, at_.next_place);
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
        windows_.template load<Context>(job_.text, at_.next_place);
      } else {
        test_round();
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

  [[nodiscard]] VYRE_HOST_DEVICE bool is_stripe_wanted() const {
    const std::uint64_t first =
        at_.next_place - std::uint64_t{ctx_.thread()} * window_test<Context::lanes>::bytes;
    if (!job_.revisits_from(ctx_, first, stripe_bytes())) return false;
    if (ctx_.thread() == 0) job_.sink.work.add_to_filter(ctx_, stripe_bytes());
    return true;
  }

  VYRE_HOST_DEVICE void test_round() {
    windows_.template test<Context>(data_, bitmap_, job_.text, at_.next_place, at_.windows);
    if (++at_.round == job_.stripe_rounds) at_.round = 0;
    at_.next_place += last_move();
    windows_.template load<Context>(job_.text, at_.next_place);
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t last_move() const {
    return at_.round != 0 ? job_.round_bytes : job_.bytes_to_next_stripe;
  }

  template <class Finder>
  VYRE_HOST_DEVICE void hand_over_a_window(Finder& finder) {
    const taken_window next = windows_.template take<Context>(at_.windows);
    finder.add_if(next.exists,
                  window_hit::of(at_.next_place - last_move() + next.offset, next.hasher_index));
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  const std::uint32_t* bitmap_;
  window_test<Context::lanes> windows_;
  prefilter_progress& at_;
};

}  // namespace vyre::scan::detail
