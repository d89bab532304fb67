// Load balancing within a warp: each lane brings a segment of work, and all lanes share it evenly.
#pragma once

#include <cstdint>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/team.hpp>

namespace vyre::detail {

struct segment_item {
  unsigned owner;      ///< The lane that brought it.
  std::uint32_t rank;  ///< Its place in that lane's segment.
  bool exists;
};

/// A warp collective: the union of the `bits` of this lane and the `rank` lanes below it.
template <class Context, class Bits>
VYRE_HOST_DEVICE Bits unite_runs(Context& ctx, std::uint32_t rank, Bits bits) {
  VYRE_UNROLL
  for (unsigned distance = 1; distance < Context::lanes; distance *= 2) {
    const Bits lower = ctx.shuffle_up(bits, distance);
    if (rank >= distance) bits |= lower;
  }
  return bits;
}

/// The lanes' segments laid end to end. A row is as many items as there are lanes, and is named by
/// its first. Members that take a context are warp collectives.
class warp_segments {
 public:
  warp_segments() = default;

  template <class Context>
  VYRE_HOST_DEVICE warp_segments(Context& ctx, std::uint32_t size)
      : size_{size}, items_{warp_team<Context>{ctx}.scan(size, plus{})} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t total() const { return items_.total; }

  /// How many items of this lane's segment lie in the rows before `row`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t own_before(std::uint32_t row) const {
    return min(max(row, items_.before) - items_.before, size_);
  }

  /// This lane's item of a row.
  template <class Context>
  VYRE_HOST_DEVICE segment_item item_of(Context& ctx, std::uint32_t row) const {
    const std::uint32_t item = row + ctx.lane();
    unsigned owner = 0;
    VYRE_UNROLL
    for (unsigned step = Context::lanes / 2; step > 0; step /= 2) {
      if (ctx.shuffle(items_.before, owner + step) <= item) owner += step;
    }
    return {owner, item - ctx.shuffle(items_.before, owner), item < items_.total};
  }

  /// Whether any item of this lane's segment in the row has `flag`.
  template <class Context>
  VYRE_HOST_DEVICE bool unite(Context& ctx, std::uint32_t row, segment_item /*item*/,
                              bool flag) const {
    const auto flags = ctx.ballot(flag);
    const lane_range own = lanes_of_segment<Context>(row);
    return own.first < own.end && own.first + Context::countr_zero(flags >> own.first) < own.end;
  }

  /// The union of the `bits` of this lane's segment's items in the row.
  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t unite(Context& ctx, std::uint32_t row, segment_item item,
                                       std::uint64_t bits) const {
    const lane_range own = lanes_of_segment<Context>(row);
    const std::uint64_t united = ctx.shuffle(unite_runs(ctx, item.rank, bits), own.end - 1);
    return own.first < own.end ? united : 0;
  }

 private:
  struct lane_range {
    std::uint32_t first;
    std::uint32_t end;
  };

  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE lane_range lanes_of_segment(std::uint32_t row) const {
    return {max(items_.before, row) - row,
            min<std::uint32_t>(max(items_.before + size_, row) - row, Context::lanes)};
  }

  std::uint32_t size_;
  scanned<std::uint32_t> items_;
};

/// A warp collective. Calls `visit(owning lane, rank in the segment, size of the segment)` once for
/// each item of each lane's segment, neighbouring items in neighbouring lanes.
template <class Context, class Visit>
VYRE_HOST_DEVICE void for_each_segment_item(Context& ctx, std::uint32_t size, Visit visit) {
  const warp_segments segments{ctx, size};
  for (std::uint32_t row = 0; row < segments.total(); row += Context::lanes) {
    const segment_item item = segments.item_of(ctx, row);
    const std::uint32_t owner_size = ctx.shuffle(size, item.owner);
    if (item.exists) visit(item.owner, item.rank, owner_size);
  }
}

}  // namespace vyre::detail
