// One warp sorts a tile that has many matches. A packed match is a quarter of a listed one, so the
// tile's part of the list is room enough: they go to buckets by their ends, and each bucket is
// small.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/parallel/warp_sort.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>

namespace vyre::scan::detail {

template <class Context>
class crowded_tile {
 public:
  /// `buckets` is the warp's, and has room for `1 << most_bucket_bits` words.
  VYRE_HOST_DEVICE crowded_tile(Context& ctx, const match_sink& sink, std::uint64_t tile,
                                std::uint32_t* buckets, unsigned most_bucket_bits)
      : ctx_{ctx},
        count_{sink.tiles[tile].count},
        slot_count_{sink.tile_slots},
        slots_{sink.slots + tile * sink.tile_slots},
        room_{sink.spilled_in(tile)},
        buckets_{buckets} {
    const unsigned end_bits = 32 - Context::countl_zero(sink.tile_bytes - 1);
    const unsigned bits =
        min(min(31 - Context::countl_zero(count_ | 2U), end_bits), most_bucket_bits);
    bucket_count_ = 1U << bits;
    shift_ = rank_bits + end_bits - bits;
  }

  /// A warp collective: calls `write(index, packed)` in ascending order, which may fill in the
  /// list.
  template <class Write>
  VYRE_HOST_DEVICE void sort(Write write) const {
    std::uint32_t* const by_bucket = room_ + count_;
    // Writing the list from its front never overtakes the last quarter.
    std::uint32_t* const sorted = room_ + std::uint64_t{3} * count_;
    if (count_buckets() <= most_in_bucket) {
      for_each_match([&](std::uint32_t packed) { by_bucket[count_one(packed)] = packed; });
      rank_in_buckets(by_bucket, sorted);
    } else {
      for_each_match([&](std::uint32_t packed) { sorted[count_one(packed)] = packed; });
      vyre::detail::warp_sort(ctx_, count_,
                              [&](std::uint64_t index) -> std::uint32_t& { return sorted[index]; });
    }
    for (std::uint64_t first = 0; first < count_; first += Context::lanes) {
      const std::uint64_t index = first + ctx_.lane();
      const std::uint32_t packed = index < count_ ? sorted[index] : 0;
      ctx_.sync_warp();
      if (index < count_) write(index, packed);
    }
  }

 private:
  /// Up to here, counting the smaller matches beats a sorting network.
  static constexpr std::uint32_t most_in_bucket = 256;

  template <class Visit>
  VYRE_HOST_DEVICE void for_each_match(Visit visit) const {
    for (std::uint64_t index = ctx_.lane(); index < count_; index += Context::lanes)
      visit(index < slot_count_ ? slots_[index] : room_[index]);
    ctx_.sync_warp();
  }

  VYRE_HOST_DEVICE std::uint32_t count_one(std::uint32_t packed) const {
    std::uint32_t* bucket = buckets_ + (packed >> shift_);
    if constexpr (Context::lanes == 1) return (*bucket)++;
    return ctx_.atomic_add(bucket, 1U, memory_order::relaxed, memory_scope::block);
  }

  // Leaves each bucket's first index in it, and returns the size of the largest.
  VYRE_HOST_DEVICE std::uint32_t count_buckets() const {
    for (std::uint32_t bucket = ctx_.lane(); bucket < bucket_count_; bucket += Context::lanes)
      buckets_[bucket] = 0;
    ctx_.sync_warp();
    for_each_match([&](std::uint32_t packed) { count_one(packed); });
    std::uint32_t largest = 0;
    std::uint32_t before = 0;
    for (std::uint32_t first = 0; first < bucket_count_; first += Context::lanes) {
      const std::uint32_t bucket = first + ctx_.lane();
      const std::uint32_t size = bucket < bucket_count_ ? buckets_[bucket] : 0;
      const auto places = vyre::detail::warp_team<Context>{ctx_}.scan(size, vyre::detail::plus{});
      if (bucket < bucket_count_) buckets_[bucket] = before + places.before;
      before += places.total;
      largest = max(largest, size);
    }
    ctx_.sync_warp();
    return ctx_.reduce_max(largest);
  }

  // Each bucket now holds the index past its last.
  VYRE_HOST_DEVICE void rank_in_buckets(const std::uint32_t* by_bucket,
                                        std::uint32_t* sorted) const {
    for (std::uint64_t index = ctx_.lane(); index < count_; index += Context::lanes) {
      const std::uint32_t packed = by_bucket[index];
      const std::uint32_t bucket = packed >> shift_;
      const std::uint32_t first = bucket == 0 ? 0 : buckets_[bucket - 1];
      const std::uint32_t end = buckets_[bucket];
      std::uint32_t smaller = 0;
      for (std::uint32_t other = first; other < end; ++other)
        smaller += by_bucket[other] < packed ? 1U : 0U;
      sorted[first + smaller] = packed;
    }
    ctx_.sync_warp();
  }

  Context& ctx_;
  std::uint32_t count_;
  std::uint32_t slot_count_;
  const std::uint32_t* slots_;
  std::uint32_t* room_;
  std::uint32_t* buckets_;
  std::uint32_t bucket_count_ = 0;
  unsigned shift_ = 0;
};

}  // namespace vyre::scan::detail
