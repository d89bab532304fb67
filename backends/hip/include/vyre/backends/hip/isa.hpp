// The instructions that AMD's GPUs add to gpu::context. A wavefront's 64 lanes run in lockstep, it
// reduces by shuffling, and its copies to shared memory are immediate.
#pragma once

#include <hip/hip_runtime.h>
#include <cstddef>
#include <cstdint>

#include <vyre/backends/gpu/context.hpp>
#include <vyre/core/context.hpp>

namespace vyre::detail::hip {

class isa {
 public:
  static constexpr unsigned lanes = 64;
  using lane_mask = std::uint64_t;

  /// What `sync_block_any` takes from the block's shared memory, padding included.
  static constexpr std::size_t reserved_shared_bytes = sizeof(vector16);

  static VYRE_DETAIL_DEVICE lane_mask ballot(bool predicate) { return __ballot(predicate); }
  static VYRE_DETAIL_DEVICE bool any(bool predicate) { return __any(predicate); }
  static VYRE_DETAIL_DEVICE bool all(bool predicate) { return __all(predicate); }

  // The lanes never drift apart, so this only has to stop the compiler from moving accesses.
  static VYRE_DETAIL_DEVICE void sync_warp() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }

  // __syncthreads_or expects a vote from every wavefront, also from those that have returned.
  static VYRE_DETAIL_DEVICE bool sync_block_any(bool predicate) {
    __shared__ bool verdict;
    verdict = false;
    __syncthreads();
    if (predicate) verdict = true;
    __syncthreads();
    const bool result = verdict;
    __syncthreads();
    return result;
  }

  // The instruction wants a whole byte for each selector.
  static VYRE_DETAIL_DEVICE std::uint32_t permute_bytes(std::uint32_t a, std::uint32_t b,
                                                        std::uint32_t selector) {
    const std::uint32_t halves = (selector & 0x77U) | ((selector & 0x7700U) << 8U);
    return __builtin_amdgcn_perm(b, a, (halves | (halves << 4U)) & 0x07070707U);
  }

  static VYRE_DETAIL_DEVICE void copy_async(vector16* to, const vector16* from) {
    __builtin_memcpy(to, from, sizeof(vector16));
  }

  static VYRE_DETAIL_DEVICE void commit_copies() {}

  template <int Pending>
  static VYRE_DETAIL_DEVICE void wait_copies() {}

 protected:
  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word(Word word, unsigned source) {
    return __shfl(word, static_cast<int>(source % lanes));
  }

  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word_up(Word word, unsigned delta) {
    return __shfl_up(word, delta);
  }

  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word_xor(Word word, unsigned distance) {
    return __shfl_xor(word, static_cast<int>(distance));
  }

  template <class T>
  static constexpr bool reduces = false;

  static VYRE_DETAIL_DEVICE void fence(memory_order /*order*/, memory_scope scope) {
    scope == memory_scope::block ? __threadfence_block() : __threadfence();
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T load_acquire(const T* address) {
    return __hip_atomic_load(address, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T load_in_block(const T* address) {
    return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  }
};

}  // namespace vyre::detail::hip
