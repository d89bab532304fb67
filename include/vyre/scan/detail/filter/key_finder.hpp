// From the bitmap's hits to the factors that really stand there, in three steps that a whole warp
// takes together: hash a window, compare its bucket's keys, and then the whole literal.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/warp_stack.hpp>
#include <vyre/scan/detail/filter/candidates.hpp>
#include <vyre/scan/detail/filter/filter_job.hpp>
#include <vyre/scan/detail/text/unaligned_bytes.hpp>

namespace vyre::scan::detail {

/// A window that passed the bitmap: its place, and the hasher.
struct window_hit {
  std::uint64_t code;

  static_assert(max_hashers <= 4);
  VYRE_HOST_DEVICE static window_hit of(std::uint64_t place, std::uint32_t hasher_index) {
    return {place * 4 + hasher_index};
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t place() const { return code / 4; }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t hasher_index() const { return code % 4; }
};

/// A window whose context fits a key. The place is in halves, so that it takes 12 bytes.
struct key_hit {
  std::uint32_t place_low;
  std::uint32_t place_high;
  std::uint32_t key;
};

template <unsigned Lanes>
inline constexpr std::size_t key_finder_shared_bytes =
    vyre::detail::warp_stack<window_hit, Lanes>::bytes +
    vyre::detail::warp_stack<key_hit, Lanes>::bytes;

struct finder_progress {
  // The window whose bucket this lane is comparing.
  std::uint64_t place;
  std::uint32_t context[4];
  key_range bucket;

  unsigned windows;
  unsigned keys;
  std::uint32_t comparisons;  ///< Of this lane, that are not yet counted as work.
};

/// All its members are warp collectives.
template <class Context, bool Verifies>
class key_finder {
 public:
  VYRE_HOST_DEVICE key_finder(Context& ctx, const filter_data& data, const filter_job& job,
                              std::byte* shared, finder_progress& progress)
      : ctx_{ctx},
        data_{data},
        job_{job},
        at_{progress},
        windows_{shared, progress.windows},
        keys_{shared + decltype(windows_)::bytes, progress.keys} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool is_full() const { return windows_.full(); }

  /// Needs `!is_full()`.
  VYRE_HOST_DEVICE void add_if(bool wanted, window_hit hit) { windows_.push_if(ctx_, wanted, hit); }

  /// Works until there is room to add, or with `to_the_end` until nothing waits. Fixed
  /// strings are recorded, and other factors queued. Returns false if it has to stop because `hits`
  /// is full.
  VYRE_HOST_DEVICE bool work(candidate_queue& hits, bool to_the_end) {
    VYRE_ROLLED
    while (true) {
      const unsigned busy = Context::popcount(ctx_.ballot(at_.bucket.first < at_.bucket.end));
      const bool drained = busy == 0 && windows_.empty();
      if (keys_.full() || (to_the_end && drained && !keys_.empty())) {
        if (Verifies && hits.room() < Context::lanes) return false;
        compare_literal(hits);
        continue;
      }
      if (to_the_end ? drained : !windows_.full()) {
        if (to_the_end || at_.comparisons >= 1U << 20U) count_work();
        return true;
      }
      // Buckets differ in size, so lanes take new ones while others are still comparing.
      if (busy <= Context::lanes / 4 && !windows_.empty()) open_buckets();
      compare();
    }
  }

 private:
  VYRE_HOST_DEVICE void count_work() {
    constexpr std::uint64_t steps_per_comparison = 8;
    job_.sink.work.add_to_filter(ctx_, steps_per_comparison * at_.comparisons);
    at_.comparisons = 0;
  }

  VYRE_HOST_DEVICE void open_buckets() {
    window_hit hit{};
    if (!windows_.pop_if(ctx_, at_.bucket.first == at_.bucket.end, hit)) return;
    at_.place = hit.place();
    const auto bytes = unaligned_bytes<2>::at<Context>(job_.text, at_.place - context_lead);
    VYRE_UNROLL
    for (unsigned index = 0; index < 4; ++index) at_.context[index] = bytes.quad(index) | case_bits;
    const hasher& own = data_.hashers[hit.hasher_index()];
    at_.bucket = Context::load_readonly(data_.buckets +
                                        own.bucket(own.hash(at_.context[1], at_.context[2])));
  }

  VYRE_HOST_DEVICE void compare() {
    const std::uint32_t key = at_.bucket.first;
    bool fits = false;
    if (key < at_.bucket.end) {
      ++at_.bucket.first;
      ++at_.comparisons;
      const vector16 wanted = Context::load_readonly(data_.contexts + key);
      std::uint32_t differences = 0;
      VYRE_UNROLL
      for (unsigned index = 0; index < 4; ++index) {
        const std::uint32_t cared = (wanted.word[index] & case_bits) / case_bit * 0xFF;
        differences |= (wanted.word[index] ^ at_.context[index]) & cared;
      }
      fits = differences == 0;
    }
    keys_.push_if(
        ctx_, fits,
        {static_cast<std::uint32_t>(at_.place), static_cast<std::uint32_t>(at_.place >> 32U), key});
  }

  VYRE_HOST_DEVICE void compare_literal(candidate_queue& hits) {
    key_hit hit{};
    filter_key key{};
    std::uint64_t place = 0;
    bool found = keys_.pop_if(ctx_, true, hit);
    if (found) {
      key = Context::load_readonly(data_.keys + hit.key);
      place = (std::uint64_t{hit.place_high} << 32U | hit.place_low) - key.window;
      found = stands_at(key, place);
    }
    if (found && key.factor == filter_key::whole_rule &&
        place + key.length <= job_.text_around(place).end) {
      job_.record(ctx_, key.found, place + key.length);
    }
    if (found && key.factor == filter_key::wakes_sweeps)
      job_.wakes.add(ctx_, key.found.code, place);
    if constexpr (Verifies) {
      hits.push_if(ctx_, found && key.factor < filter_key::wakes_sweeps, {place, key.factor, 0});
    }
  }

  [[nodiscard]] VYRE_HOST_DEVICE bool stands_at(const filter_key& key, std::uint64_t place) const {
    const text_view& text = job_.text;
    if (place < text.begin || place >= min(text.to, text.end) || key.length > text.end - place)
      return false;
    std::uint64_t differences = 0;
    VYRE_ROLLED
    for (std::uint32_t offset = 0; offset < key.length && differences == 0; offset += 8) {
      const letter_block block =
          Context::load_readonly(data_.letters + key.first_block + offset / 8);
      differences = (unaligned_bytes<1>::at<Context>(text, place + offset).word[0] ^ block.bytes) &
                    block.cared_bits;
    }
    return differences == 0;
  }

  Context& ctx_;
  const filter_data& data_;
  const filter_job& job_;
  finder_progress& at_;
  vyre::detail::warp_stack<window_hit, Context::lanes> windows_;
  vyre::detail::warp_stack<key_hit, Context::lanes> keys_;
};

}  // namespace vyre::scan::detail
