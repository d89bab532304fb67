// One warp sorts any number of keys in place, with no scratch memory.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// A warp collective. `key(i)` is a reference to key i; earlier writes to the keys need a
/// `sync_warp` first. Keys already in order cost one pass, others a bitonic network. Its merges
/// start mirrored, so that every exchange moves the smaller key down and absent keys need no room.
template <class Context, class Key>
VYRE_HOST_DEVICE void warp_sort(Context& ctx, std::uint64_t count, Key key) {
  bool ordered = true;
  for (std::uint64_t i = ctx.lane() + 1; i < count; i += Context::lanes) {
    ordered = ordered && key(i - 1) <= key(i);
  }
  ctx.sync_warp();
  if (ctx.all(ordered)) return;

  for (std::uint64_t half = 1; half < count; half *= 2) {
    for (std::uint64_t distance = half; distance > 0; distance /= 2) {
      const std::uint64_t partner_bits = distance == half ? 2 * half - 1 : distance;
      for (std::uint64_t pair = ctx.lane();; pair += Context::lanes) {
        const std::uint64_t low = 2 * pair - (pair & (distance - 1));
        if (low >= count) break;
        const std::uint64_t high = low ^ partner_bits;
        if (high >= count) continue;
        const auto low_key = key(low);
        const auto high_key = key(high);
        if (high_key < low_key) {
          key(low) = high_key;
          key(high) = low_key;
        }
      }
      ctx.sync_warp();
    }
  }
}

}  // namespace vyre::detail
