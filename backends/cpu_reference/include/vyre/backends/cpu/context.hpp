// The thread context of the CPU backends. It reduces every collective to a fold, an exchange or a
// barrier, which `Block` supplies: trivially for one lane, and by switching fibers for more.
#pragma once

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/backends/cpu/collective.hpp>
#include <vyre/backends/cpu/vector_unit.hpp>
#include <vyre/core/context.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/macros.hpp>

namespace vyre::detail::cpu {

VYRE_BEGIN_HOST_CALLS

/// Models `thread_context`, which documents its members.
template <class Block>
class context {
  template <class T>
  using operand = std::type_identity_t<T>;

 public:
  static constexpr unsigned lanes = Block::lanes;
  using lane_mask = std::conditional_t<(lanes > 32), std::uint64_t, std::uint32_t>;

  struct position {
    unsigned thread;
    unsigned block_threads;
    std::uint64_t block;
    std::uint64_t blocks;
  };

  context(Block& block, position at) : block_{&block}, shared_{block.shared()}, at_{at} {}

  VYRE_HOST_DEVICE unsigned lane() const { return thread() % lanes; }
  VYRE_HOST_DEVICE unsigned warp() const { return thread() / lanes; }
  VYRE_HOST_DEVICE unsigned thread() const { return lanes == 1 ? 0 : at_.thread; }
  VYRE_HOST_DEVICE unsigned block_threads() const { return lanes == 1 ? 1 : at_.block_threads; }
  VYRE_HOST_DEVICE std::uint64_t block() const { return at_.block; }
  VYRE_HOST_DEVICE std::uint64_t blocks() const { return at_.blocks; }
  VYRE_HOST_DEVICE std::uint64_t global_thread() const {
    return block() * block_threads() + thread();
  }
  VYRE_HOST_DEVICE std::uint64_t grid_threads() const { return blocks() * block_threads(); }
  VYRE_HOST_DEVICE std::byte* shared() const { return shared_; }

  static VYRE_HOST_DEVICE std::uint64_t ticks() {
    return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  }

  VYRE_HOST_DEVICE lane_mask ballot(bool predicate, call_site site = call_site::here()) const {
    return fold<operation::vote>(static_cast<lane_mask>(predicate) << lane(), site);
  }

  VYRE_HOST_DEVICE bool any(bool predicate, call_site site = call_site::here()) const {
    return ballot(predicate, site) != 0;
  }

  VYRE_HOST_DEVICE bool all(bool predicate, call_site site = call_site::here()) const {
    return ballot(!predicate, site) == 0;
  }

  template <lane_value T>
  VYRE_HOST_DEVICE T shuffle(T value, unsigned source, call_site site = call_site::here()) const {
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const std::uint64_t received =
        block_->exchange({operation::shuffle, site}, std::bit_cast<bits>(value), source % lanes);
    return std::bit_cast<T>(static_cast<bits>(received));
  }

  template <lane_value T>
  VYRE_HOST_DEVICE T shuffle_up(T value, unsigned delta, call_site site = call_site::here()) const {
    return shuffle(value, lane() >= delta ? lane() - delta : lane(), site);
  }

  template <lane_integer T>
  VYRE_HOST_DEVICE T reduce_add(T value, call_site site = call_site::here()) const {
    return fold<operation::add>(value, site);
  }

  template <lane_integer T>
  VYRE_HOST_DEVICE T reduce_min(T value, call_site site = call_site::here()) const {
    return fold<operation::min>(value, site);
  }

  template <lane_integer T>
  VYRE_HOST_DEVICE T reduce_max(T value, call_site site = call_site::here()) const {
    return fold<operation::max>(value, site);
  }

  template <lane_integer T>
  VYRE_HOST_DEVICE T reduce_or(T value, call_site site = call_site::here()) const {
    return fold<operation::bit_or>(value, site);
  }

  VYRE_HOST_DEVICE void sync_warp(call_site site = call_site::here()) const {
    block_->exchange({operation::sync_warp, site}, 0, 0);
  }

  VYRE_HOST_DEVICE void sync_block(call_site site = call_site::here()) const {
    sync_block_any(false, site);
  }

  VYRE_HOST_DEVICE bool sync_block_any(bool predicate, call_site site = call_site::here()) const {
    return block_->barrier({operation::sync_block, site}, predicate);
  }

  // A scope only ever weakens an atomic, so the CPU ignores it. It keeps the order as asked, which
  // lets TSan find one that is too weak.

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_add(T* address, operand<T> value, memory_order order,
                                memory_scope /*scope*/) const {
    block_->yield();
    return __atomic_fetch_add(address, value, native(order));
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_or(T* address, operand<T> value, memory_order order,
                               memory_scope /*scope*/) const {
    block_->yield();
    return __atomic_fetch_or(address, value, native(order));
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_min(T* address, operand<T> value, memory_order order,
                                memory_scope /*scope*/) const {
    return update<operation::min>(address, value, order);
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_max(T* address, operand<T> value, memory_order order,
                                memory_scope /*scope*/) const {
    return update<operation::max>(address, value, order);
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_exchange(T* address, operand<T> value, memory_order order,
                                     memory_scope /*scope*/) const {
    block_->yield();
    return __atomic_exchange_n(address, value, native(order));
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_compare_exchange(T* address, operand<T> expected, operand<T> desired,
                                             memory_order order, memory_scope /*scope*/) const {
    block_->yield();
    __atomic_compare_exchange_n(address, &expected, desired, /*weak=*/false, native(order),
                                native_for_load(order));
    return expected;
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE T atomic_load(const T* address, memory_order order,
                                 memory_scope /*scope*/) const {
    block_->yield();
    return __atomic_load_n(address, native_for_load(order));
  }

  template <unsigned_word T>
  VYRE_HOST_DEVICE void atomic_store(T* address, operand<T> value, memory_order order,
                                     memory_scope /*scope*/) const {
    block_->yield();
    __atomic_store_n(address, value, native(order));
  }

  template <unsigned_word T>
  static VYRE_HOST_DEVICE unsigned popcount(T word) {
    return static_cast<unsigned>(std::popcount(word));
  }

  template <unsigned_word T>
  static VYRE_HOST_DEVICE unsigned countr_zero(T word) {
    return static_cast<unsigned>(std::countr_zero(word));
  }

  template <unsigned_word T>
  static VYRE_HOST_DEVICE unsigned countl_zero(T word) {
    return static_cast<unsigned>(std::countl_zero(word));
  }

  static VYRE_HOST_DEVICE std::uint32_t permute_bytes(std::uint32_t a, std::uint32_t b,
                                                      std::uint32_t selector) {
    return select_bytes(a, b, selector);
  }

  template <unsigned_word T>
  static VYRE_HOST_DEVICE T funnel_shift_left(T low, T high, unsigned count) {
    return shift_pair_left(low, high, count);
  }

  template <loadable T>
  static VYRE_HOST_DEVICE T load_readonly(const T* address) {
    Block::require_aligned(address, load_width<T>);
    return copy_bits<T>(address);
  }

  static VYRE_HOST_DEVICE std::uint32_t find_windows(const window_search& search,
                                                     const std::uint8_t* bytes, std::size_t size,
                                                     std::uint16_t* offsets) {
    return vector_units().front().find_windows(search, bytes, size, offsets);
  }

  VYRE_HOST_DEVICE void copy_async(vector16* to, const vector16* from) const {
    block_->copy_async(to, from);
  }

  VYRE_HOST_DEVICE void commit_copies() const { block_->commit_copies(); }

  template <int Pending>
  VYRE_HOST_DEVICE void wait_copies() const {
    block_->wait_copies(Pending);
  }

 private:
  /// Combines two values of type `T`, widened so that one function type serves them all.
  template <operation Kind, class T>
  static std::uint64_t combine(std::uint64_t a, std::uint64_t b) {
    if (Kind == operation::min) return static_cast<T>(b) < static_cast<T>(a) ? b : a;
    if (Kind == operation::max) return static_cast<T>(a) < static_cast<T>(b) ? b : a;
    return Kind == operation::add ? a + b : a | b;
  }

  template <operation Kind, class T>
  VYRE_HOST_DEVICE T fold(T value, call_site site) const {
    return static_cast<T>(
        block_->fold({Kind, site}, static_cast<std::uint64_t>(value), combine<Kind, T>));
  }

  template <operation Kind, class T>
  VYRE_HOST_DEVICE T update(T* address, T value, memory_order order) const {
    block_->yield();
    T found = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(address, &found,
                                        static_cast<T>(combine<Kind, T>(found, value)),
                                        /*weak=*/true, native(order), __ATOMIC_RELAXED)) {
    }
    return found;
  }

  static VYRE_HOST_DEVICE constexpr int native(memory_order order) {
    if (order == memory_order::relaxed) return __ATOMIC_RELAXED;
    if (order == memory_order::acquire) return __ATOMIC_ACQUIRE;
    if (order == memory_order::release) return __ATOMIC_RELEASE;
    return order == memory_order::acq_rel ? __ATOMIC_ACQ_REL : __ATOMIC_SEQ_CST;
  }

  /// The part of `order` that applies when nothing is written.
  static VYRE_HOST_DEVICE constexpr int native_for_load(memory_order order) {
    if (order == memory_order::release) return __ATOMIC_RELAXED;
    return order == memory_order::acq_rel ? __ATOMIC_ACQUIRE : native(order);
  }

  Block* block_;
  std::byte* shared_;
  position at_;
};

VYRE_END_HOST_CALLS

}  // namespace vyre::detail::cpu
