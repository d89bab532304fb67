// A warp's own pile of work in shared memory. Lanes add to it as they come upon rare items, and
// take from it together, so that the rare work is done by whole warps.
#pragma once

#include <cstddef>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail {

/// How many of `lanes` come before this one.
template <class Context, class Mask>
VYRE_HOST_DEVICE unsigned lanes_below(Context& ctx, Mask lanes) {
  return Context::popcount(static_cast<Mask>(lanes & ((Mask{1} << ctx.lane()) - 1)));
}

/// Every lane keeps its own copy of the size, and `push_if` and `pop_if` are warp collectives.
template <class T, unsigned Lanes>
class warp_stack {
 public:
  static constexpr std::size_t bytes = 2 * std::size_t{Lanes} * sizeof(T);

  VYRE_HOST_DEVICE warp_stack(std::byte* shared, unsigned& size)
      : items_{reinterpret_cast<T*>(shared)}, size_{size} {}

  [[nodiscard]] VYRE_HOST_DEVICE bool empty() const { return size_ == 0; }
  /// There is an item for each lane, and no room for another push.
  [[nodiscard]] VYRE_HOST_DEVICE bool full() const { return size_ >= Lanes; }

  template <class Context>
  VYRE_HOST_DEVICE void push_if(Context& ctx, bool wanted, const T& item) {
    const auto pushing = ctx.ballot(wanted);
    if (wanted) items_[size_ + lanes_below(ctx, pushing)] = item;
    size_ += Context::popcount(pushing);
  }

  /// Returns whether this lane got an item.
  template <class Context>
  VYRE_HOST_DEVICE bool pop_if(Context& ctx, bool wanted, T& item) {
    const auto popping = ctx.ballot(wanted);
    const unsigned depth = lanes_below(ctx, popping);
    const bool served = wanted && depth < size_;
    ctx.sync_warp();
    if (served) item = items_[size_ - 1 - depth];
    ctx.sync_warp();
    size_ -= min(size_, Context::popcount(popping));
    return served;
  }

 private:
  T* items_;
  unsigned& size_;
};

}  // namespace vyre::detail
