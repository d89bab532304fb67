// What a kernel can ask of the thread that runs it. A kernel is a trivially copyable object with
// `template <class Context> VYRE_HOST_DEVICE void operator()(Context& ctx) const`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/macros.hpp>

namespace vyre {

/// As in C++, for the threads within the `memory_scope` named beside it.
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };

enum class memory_scope { block, device };

/// The unit of wide and asynchronous loads.
struct alignas(16) vector16 {
  std::uint32_t word[4];
};

namespace detail {

/// What a shuffle carries.
template <class T>
concept lane_value = std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// What a warp reduces. Floating point is left out: its sum would depend on the lane count.
template <class T>
concept lane_integer = lane_value<T> && std::integral<T>;

/// What atomics and bit intrinsics work on.
template <class T>
concept unsigned_word = lane_value<T> && std::unsigned_integral<T>;

/// What `load_readonly` fetches, from an address aligned to `load_width<T>`.
template <class T>
concept loadable = std::is_trivially_copyable_v<T> && (16 % sizeof(T) == 0 || sizeof(T) % 16 == 0);

template <class T>
inline constexpr std::size_t load_width = sizeof(T) < 16 ? sizeof(T) : 16;

/// The first `sizeof(To)` bytes at `from`, which need not hold a `To`.
template <class To>
VYRE_HOST_DEVICE To copy_bits(const void* from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), from, sizeof(To));
  return to;
}

/// `permute_bytes` for a device without the instruction.
VYRE_HOST_DEVICE constexpr std::uint32_t select_bytes(std::uint32_t a, std::uint32_t b,
                                                      std::uint32_t selector) {
  const auto pick = [=](unsigned position) {
    const unsigned source = (selector >> (4 * position)) & 7U;
    return (((source < 4 ? a : b) >> (8 * (source & 3U))) & 0xFFU) << (8 * position);
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

/// `funnel_shift_left` for a device without the instruction. `low` moves in two steps because one
/// shift by the full width, for `count` 0, would be undefined.
template <unsigned_word T>
VYRE_HOST_DEVICE constexpr T shift_pair_left(T low, T high, unsigned count) {
  return (high << count) | ((low >> 1U) >> (8 * sizeof(T) - 1 - count));
}

}  // namespace detail

/// A thread's view of its grid. The requirements are spelled for one word type, and hold for 32 and
/// 64 bits alike.
template <class C>
concept thread_context =
    requires(C& ctx, bool predicate, unsigned n, std::uint32_t value, std::uint32_t* address,
             vector16* vector, memory_order order, memory_scope scope) {
      { C::lanes } -> std::convertible_to<unsigned>;
      requires std::unsigned_integral<typename C::lane_mask>;

      // Place in the block, and in the whole grid across its waves.
      { ctx.lane() } -> std::same_as<unsigned>;
      { ctx.warp() } -> std::same_as<unsigned>;
      { ctx.thread() } -> std::same_as<unsigned>;
      { ctx.block_threads() } -> std::same_as<unsigned>;
      { ctx.block() } -> std::same_as<std::uint64_t>;
      { ctx.blocks() } -> std::same_as<std::uint64_t>;
      { ctx.global_thread() } -> std::same_as<std::uint64_t>;
      { ctx.grid_threads() } -> std::same_as<std::uint64_t>;

      // Collectives: every lane of the warp makes the same call. Only `sync_warp` orders memory.
      { ctx.ballot(predicate) } -> std::same_as<typename C::lane_mask>;
      { ctx.any(predicate) } -> std::same_as<bool>;
      { ctx.all(predicate) } -> std::same_as<bool>;
      { ctx.shuffle(value, n) } -> std::same_as<std::uint32_t>;     // From lane `n % lanes`.
      { ctx.shuffle_up(value, n) } -> std::same_as<std::uint32_t>;  // Low lanes keep their own.
      { ctx.reduce_add(value) } -> std::same_as<std::uint32_t>;
      { ctx.reduce_min(value) } -> std::same_as<std::uint32_t>;
      { ctx.reduce_max(value) } -> std::same_as<std::uint32_t>;
      { ctx.reduce_or(value) } -> std::same_as<std::uint32_t>;
      ctx.sync_warp();

      // Barriers for the warps of the block that have not returned.
      ctx.sync_block();
      { ctx.sync_block_any(predicate) } -> std::same_as<bool>;

      // The block's shared memory: uninitialised, and aligned to 16 bytes.
      { ctx.shared() } -> std::same_as<std::byte*>;

      // Atomics on global or shared memory. Each returns the value that it found.
      { ctx.atomic_add(address, value, order, scope) } -> std::same_as<std::uint32_t>;
      { ctx.atomic_min(address, value, order, scope) } -> std::same_as<std::uint32_t>;
      { ctx.atomic_max(address, value, order, scope) } -> std::same_as<std::uint32_t>;
      { ctx.atomic_or(address, value, order, scope) } -> std::same_as<std::uint32_t>;
      { ctx.atomic_exchange(address, value, order, scope) } -> std::same_as<std::uint32_t>;
      {
        ctx.atomic_compare_exchange(address, /*expected=*/value, /*desired=*/value, order, scope)
      } -> std::same_as<std::uint32_t>;
      { ctx.atomic_load(address, order, scope) } -> std::same_as<std::uint32_t>;
      ctx.atomic_store(address, value, order, scope);

      // Bits. Zero has as many leading and trailing zeros as it has bits.
      { C::popcount(value) } -> std::same_as<unsigned>;
      { C::countr_zero(value) } -> std::same_as<unsigned>;
      { C::countl_zero(value) } -> std::same_as<unsigned>;
      // Byte i of the result is byte number (nibble i of the selector, 0 to 7) of the pair b:a.
      {
        C::permute_bytes(/*a=*/value, /*b=*/value, /*selector=*/value)
      } -> std::same_as<std::uint32_t>;
      // The high word of the pair high:low shifted left by n, which is less than the word's width.
      { C::funnel_shift_left(/*low=*/value, /*high=*/value, n) } -> std::same_as<std::uint32_t>;

      // A load from global memory that nothing writes while the kernel, or the whole loop, runs.
      { C::load_readonly(vector) } -> std::same_as<vector16>;

      // Copies from global to shared memory. A commit closes a group of the thread's own copies,
      // and the wait returns when no more than the given number of its latest groups are in flight.
      ctx.copy_async(/*to=*/vector, /*from=*/vector);
      ctx.commit_copies();
      ctx.template wait_copies<0>();
    };

namespace detail {

/// A thread's clock, in any unit. A context need not offer `ticks()`, and then no time passes.
template <class Context>
VYRE_HOST_DEVICE std::uint64_t ticks_of([[maybe_unused]] Context& ctx) {
  if constexpr (requires { ctx.ticks(); }) {
    return ctx.ticks();
  } else {
    return 0;
  }
}

}  // namespace detail
}  // namespace vyre
