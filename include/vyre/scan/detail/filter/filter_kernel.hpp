// The filter's kernel. Each warp searches its share of the text until its queue of hits is full,
// verifies those, and goes on; so its memory is bounded however many there are.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/filter/dfa_verifier.hpp>
#include <vyre/scan/detail/filter/key_finder.hpp>
#include <vyre/scan/detail/filter/nfa_verifier.hpp>
#include <vyre/scan/detail/filter/prefilter.hpp>

namespace vyre::scan::detail {

/// Keeps a value out of the registers, which a compiler would rather take from the loops between.
template <class T>
class parked {
 public:
  VYRE_HOST_DEVICE void put(const T& value) {
    const auto plain = vyre::detail::copy_bits<words>(&value);
    VYRE_UNROLL
    for (unsigned index = 0; index < count; ++index) held_[index] = plain.word[index];
  }

  [[nodiscard]] VYRE_HOST_DEVICE T get() const {
    words plain{};
    VYRE_UNROLL
    for (unsigned index = 0; index < count; ++index) plain.word[index] = held_[index];
    return vyre::detail::copy_bits<T>(&plain);
  }

 private:
  static constexpr unsigned count = sizeof(T) / sizeof(std::uint32_t);
  struct words {
    std::uint32_t word[count];
  };

  volatile std::uint32_t held_[count]{};
};

/// Without `Verifies`, all the rules are fixed strings.
template <bool Verifies, unsigned Lanes>
struct filter_kernel {
  static constexpr unsigned max_block_threads = 1024;
  static constexpr unsigned min_resident_blocks = 1;

  /// Shared memory holds the bitmap, the meter's flag, and then this much for each warp.
  static constexpr std::size_t flag_bytes = sizeof(vector16);
  static constexpr std::size_t warp_shared_bytes =
      key_finder_shared_bytes<Lanes> + window_test<Lanes>::shared_bytes;

  filter_data data;
  filter_job job;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    if (!job.is_needed()) return;
    auto* bitmap = reinterpret_cast<vector16*>(ctx.shared());
    for (std::uint32_t index = ctx.thread(); index < data.bitmap_bytes() / sizeof(vector16);
         index += ctx.block_threads()) {
      bitmap[index] =
          Context::load_readonly(reinterpret_cast<const vector16*>(data.bitmap_words) + index);
    }
    auto* any_hard = reinterpret_cast<std::uint32_t*>(ctx.shared() + data.bitmap_bytes());
    if (ctx.thread() == 0) *any_hard = job.is_first() ? 0 : *job.hard.exist;
    if (ctx.global_thread() == 0 && job.is_first())
      job.sink.work.add_to_filter(ctx, job.text.end - job.text.begin);
    ctx.sync_block();

    std::byte* own =
        ctx.shared() + data.bitmap_bytes() + flag_bytes + ctx.warp() * warp_shared_bytes;
    candidate_queue hits{job.queues + ctx.global_thread() / Lanes * job.queue_size, job.queue_size};
    progress at{prefilter_progress::at_first(ctx, job), {}};
    if constexpr (!Verifies) {
      search(ctx, own, at, hits);
    } else {
      const step_meter<Context> meter{ctx, data, job, any_hard};
      parked<progress> aside;
      for (bool done = false; !done;) {
        done = search(ctx, own, at, hits);
        // Searching and verifying each need all the registers.
        aside.put(at);
        verify(ctx, meter, hits, done);
        at = aside.get();
      }
    }
  }

 private:
  struct progress {
    prefilter_progress text;
    finder_progress keys;
  };

  template <class Context>
  VYRE_HOST_DEVICE bool search(Context& ctx, std::byte* own, progress& at,
                               candidate_queue& hits) const {
    const auto* bitmap = reinterpret_cast<const std::uint32_t*>(ctx.shared());
    key_finder<Context, Verifies> finder{ctx, data, job, own, at.keys};
    return prefilter<Context>{ctx, data, job, bitmap, own + key_finder_shared_bytes<Lanes>, at.text}
        .search(finder, hits);
  }

  // What the tables give up on waits until there is enough of it to keep the lanes busy.
  template <class Context>
  VYRE_HOST_DEVICE void verify(Context& ctx, const step_meter<Context>& meter,
                               candidate_queue& hits, bool last) const {
    dfa_verifier<Context> tables{ctx, data, job, meter};
    hits.verify_new(ctx, tables);
    if (!last && !hits.is_half_full()) return;
    std::uint32_t spare[nfa_verifier<Context>::spare_words];
    nfa_verifier<Context> positions{ctx, data, job, meter, spare};
    hits.verify_all(ctx, positions);
  }
};

}  // namespace vyre::scan::detail
