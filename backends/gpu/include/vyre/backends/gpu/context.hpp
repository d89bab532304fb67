// The thread context of the GPU backends. `Isa` supplies the instructions that differ from vendor
// to vendor, and this class builds the rest from what CUDA and HIP spell alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vyre/core/context.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/core/launch.hpp>

#define VYRE_DETAIL_DEVICE __device__ __forceinline__

namespace vyre::detail::gpu {

/// The unsigned type of `T`'s size that the vendors' intrinsics are declared for.
template <class T>
using native_word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// Models `thread_context`, which documents its members.
template <class Isa>
class context : public Isa {
  template <class T>
  using operand = std::type_identity_t<T>;

 public:
  using Isa::lanes;

  VYRE_DETAIL_DEVICE explicit context(wave part) : wave_{part} {}

  VYRE_DETAIL_DEVICE unsigned lane() const { return thread() % lanes; }
  VYRE_DETAIL_DEVICE unsigned warp() const { return thread() / lanes; }
  VYRE_DETAIL_DEVICE unsigned thread() const { return threadIdx.x; }
  VYRE_DETAIL_DEVICE unsigned block_threads() const { return blockDim.x; }
  VYRE_DETAIL_DEVICE std::uint64_t block() const { return wave_.first_block + blockIdx.x; }
  VYRE_DETAIL_DEVICE std::uint64_t blocks() const { return wave_.grid_blocks; }
  VYRE_DETAIL_DEVICE std::uint64_t global_thread() const {
    return block() * block_threads() + thread();
  }
  VYRE_DETAIL_DEVICE std::uint64_t grid_threads() const { return blocks() * block_threads(); }

  VYRE_DETAIL_DEVICE static std::uint64_t ticks() { return static_cast<std::uint64_t>(clock64()); }

  // Named afresh at each call, never stored, so that the compiler always knows the address space.
  VYRE_DETAIL_DEVICE std::byte* shared() const {
    extern __shared__ vector16 dynamic_shared[];
    return reinterpret_cast<std::byte*>(dynamic_shared);
  }

  template <lane_value T>
  VYRE_DETAIL_DEVICE T shuffle(T value, unsigned source) const {
    const auto received =
        Isa::shuffle_word(copy_bits<native_word<T>>(static_cast<const void*>(&value)), source);
    return copy_bits<T>(&received);
  }

  template <lane_value T>
  VYRE_DETAIL_DEVICE T shuffle_up(T value, unsigned delta) const {
    // The instruction reads only the low bits of the distance.
    const auto received = Isa::shuffle_word_up(
        copy_bits<native_word<T>>(static_cast<const void*>(&value)), delta < lanes ? delta : 0);
    return copy_bits<T>(&received);
  }

  template <lane_integer T>
  VYRE_DETAIL_DEVICE T reduce_add(T value) const {
    const auto word = static_cast<native_word<T>>(value);
    if constexpr (Isa::template reduces<T>)
      return static_cast<T>(Isa::warp_add(word));
    else
      return static_cast<T>(butterfly(word, [](auto a, auto b) { return a + b; }));
  }

  template <lane_integer T>
  VYRE_DETAIL_DEVICE T reduce_min(T value) const {
    if constexpr (Isa::template reduces<T>)
      return Isa::warp_min(value);
    else
      return butterfly(value, [](T a, T b) { return detail::min(a, b); });
  }

  template <lane_integer T>
  VYRE_DETAIL_DEVICE T reduce_max(T value) const {
    if constexpr (Isa::template reduces<T>)
      return Isa::warp_max(value);
    else
      return butterfly(value, [](T a, T b) { return detail::max(a, b); });
  }

  template <lane_integer T>
  VYRE_DETAIL_DEVICE T reduce_or(T value) const {
    const auto word = static_cast<native_word<T>>(value);
    if constexpr (Isa::template reduces<T>)
      return static_cast<T>(Isa::warp_or(word));
    else
      return static_cast<T>(butterfly(word, [](auto a, auto b) { return a | b; }));
  }

  VYRE_DETAIL_DEVICE void sync_block() const { __syncthreads(); }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_add(T* address, operand<T> value, memory_order order,
                                  memory_scope scope) const {
    return fenced(order, scope, [=] { return atomicAdd(native(address), native(value)); });
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_min(T* address, operand<T> value, memory_order order,
                                  memory_scope scope) const {
    return fenced(order, scope, [=] { return atomicMin(native(address), native(value)); });
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_max(T* address, operand<T> value, memory_order order,
                                  memory_scope scope) const {
    return fenced(order, scope, [=] { return atomicMax(native(address), native(value)); });
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_or(T* address, operand<T> value, memory_order order,
                                 memory_scope scope) const {
    return fenced(order, scope, [=] { return atomicOr(native(address), native(value)); });
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_exchange(T* address, operand<T> value, memory_order order,
                                       memory_scope scope) const {
    return fenced(order, scope, [=] { return atomicExch(native(address), native(value)); });
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_compare_exchange(T* address, operand<T> expected, operand<T> desired,
                                               memory_order order, memory_scope scope) const {
    return fenced(order, scope,
                  [=] { return atomicCAS(native(address), native(expected), native(desired)); });
  }

  // On both vendors a volatile access is a relaxed atomic one, at the widest scope.

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE T atomic_load(const T* address, memory_order order, memory_scope scope) const {
    if (order == memory_order::seq_cst) Isa::fence(order, scope);
    if (acquires(order)) return Isa::load_acquire(address);
    if (scope == memory_scope::block) return Isa::load_in_block(address);
    return *static_cast<const volatile T*>(address);
  }

  template <unsigned_word T>
  VYRE_DETAIL_DEVICE void atomic_store(T* address, operand<T> value, memory_order order,
                                       memory_scope scope) const {
    if (releases(order)) Isa::fence(order, scope);
    *static_cast<volatile T*>(address) = value;
  }

  template <unsigned_word T>
  static VYRE_DETAIL_DEVICE unsigned popcount(T word) {
    if constexpr (sizeof(T) == 4)
      return static_cast<unsigned>(__popc(word));
    else
      return static_cast<unsigned>(__popcll(word));
  }

  template <unsigned_word T>
  static VYRE_DETAIL_DEVICE unsigned countl_zero(T word) {
    if constexpr (sizeof(T) == 4)
      return static_cast<unsigned>(__clz(static_cast<int>(word)));
    else
      return static_cast<unsigned>(__clzll(static_cast<long long>(word)));
  }

  template <unsigned_word T>
  static VYRE_DETAIL_DEVICE unsigned countr_zero(T word) {
    if constexpr (sizeof(T) == 4)
      return countl_zero(__brev(word));
    else
      return countl_zero(__brevll(word));
  }

  template <unsigned_word T>
  static VYRE_DETAIL_DEVICE T funnel_shift_left(T low, T high, unsigned count) {
    if constexpr (sizeof(T) == 4)
      return __funnelshift_l(low, high, count);
    else
      return shift_pair_left(low, high, count);
  }

  template <loadable T>
  static VYRE_DETAIL_DEVICE T load_readonly(const T* address) {
    if constexpr (sizeof(T) == 1)
      return load_as<unsigned char>(address);
    else if constexpr (sizeof(T) == 2)
      return load_as<unsigned short>(address);
    else if constexpr (sizeof(T) == 4)
      return load_as<unsigned>(address);
    else if constexpr (sizeof(T) == 8)
      return load_as<uint2>(address);
    else
      return load_as<uint4>(address);
  }

 private:
  template <class T, class Combine>
  static VYRE_DETAIL_DEVICE T butterfly(T value, Combine combine) {
    VYRE_UNROLL
    for (unsigned distance = lanes / 2; distance != 0; distance /= 2) {
      const auto other = Isa::shuffle_word_xor(static_cast<native_word<T>>(value), distance);
      value = combine(value, static_cast<T>(other));
    }
    return value;
  }

  template <class T>
  static VYRE_DETAIL_DEVICE native_word<T>* native(T* address) {
    return reinterpret_cast<native_word<T>*>(address);
  }

  template <unsigned_word T>
  static VYRE_DETAIL_DEVICE native_word<T> native(T value) {
    return value;
  }

  static VYRE_DETAIL_DEVICE bool acquires(memory_order order) {
    return order != memory_order::relaxed && order != memory_order::release;
  }

  static VYRE_DETAIL_DEVICE bool releases(memory_order order) {
    return order != memory_order::relaxed && order != memory_order::acquire;
  }

  /// A relaxed atomic between fences. Unlike inline assembly, the built-in atomics let the compiler
  /// pick the address space, merge a warp's updates, and drop a result that nothing reads.
  template <class Atomic>
  static VYRE_DETAIL_DEVICE auto fenced(memory_order order, memory_scope scope, Atomic atomic) {
    if (releases(order)) Isa::fence(order, scope);
    const auto found = atomic();
    if (acquires(order)) Isa::fence(memory_order::acquire, scope);
    return found;
  }

  template <class Unit, class T>
  static VYRE_DETAIL_DEVICE T load_as(const T* address) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a value may be one unit of its own type.
    constexpr unsigned count = sizeof(T) / sizeof(Unit);
    Unit units[count];
    VYRE_UNROLL
    for (unsigned i = 0; i < count; ++i)
      units[i] = __ldg(reinterpret_cast<const Unit*>(address) + i);
    return copy_bits<T>(units);
  }

  wave wave_;
};

}  // namespace vyre::detail::gpu
