// The instructions that NVIDIA's GPUs add to gpu::context: warp collectives, fences and
// asynchronous copies. Before compute capability 8.0, reductions shuffle and copies are immediate.
#pragma once

#include <cuda_runtime.h>
#include <cstdint>

#include <vyre/backends/gpu/context.hpp>
#include <vyre/core/context.hpp>

namespace vyre::detail::cuda {

class isa {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static constexpr bool ampere = true;
#else
  static constexpr bool ampere = false;
#endif

 public:
  static constexpr unsigned lanes = 32;
  using lane_mask = std::uint32_t;

  static VYRE_DETAIL_DEVICE lane_mask ballot(bool predicate) {
    return __ballot_sync(whole_warp, predicate);
  }

  static VYRE_DETAIL_DEVICE bool any(bool predicate) { return __any_sync(whole_warp, predicate); }
  static VYRE_DETAIL_DEVICE bool all(bool predicate) { return __all_sync(whole_warp, predicate); }
  static VYRE_DETAIL_DEVICE void sync_warp() { __syncwarp(); }
  static VYRE_DETAIL_DEVICE bool sync_block_any(bool predicate) {
    return __syncthreads_or(predicate);
  }

  static VYRE_DETAIL_DEVICE std::uint32_t permute_bytes(std::uint32_t a, std::uint32_t b,
                                                        std::uint32_t selector) {
    return __byte_perm(a, b, selector);
  }

  /// Bypasses L1, and has L2 fetch the whole line: the neighbouring bytes are usually next.
  static VYRE_DETAIL_DEVICE void copy_async(vector16* to, const vector16* from) {
    if constexpr (ampere) {
      asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;"
                   :
                   : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))),
                     "l"(__cvta_generic_to_global(from))
                   : "memory");
    } else {
      *to = *from;
    }
  }

  static VYRE_DETAIL_DEVICE void commit_copies() {
    if constexpr (ampere) asm volatile("cp.async.commit_group;" ::: "memory");
  }

  template <int Pending>
  static VYRE_DETAIL_DEVICE void wait_copies() {
    if constexpr (ampere) asm volatile("cp.async.wait_group %0;" : : "n"(Pending) : "memory");
  }

 protected:
  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word(Word word, unsigned source) {
    return __shfl_sync(whole_warp, word, static_cast<int>(source));
  }

  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word_up(Word word, unsigned delta) {
    return __shfl_up_sync(whole_warp, word, delta);
  }

  template <class Word>
  static VYRE_DETAIL_DEVICE Word shuffle_word_xor(Word word, unsigned distance) {
    return __shfl_xor_sync(whole_warp, word, static_cast<int>(distance));
  }

  /// Whether the four functions below can reduce a `T` in one instruction.
  template <class T>
  static constexpr bool reduces = ampere && sizeof(T) == 4;

  template <class T>
  static VYRE_DETAIL_DEVICE T warp_add(T value) {
    return __reduce_add_sync(whole_warp, value);
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T warp_min(T value) {
    return __reduce_min_sync(whole_warp, value);
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T warp_max(T value) {
    return __reduce_max_sync(whole_warp, value);
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T warp_or(T value) {
    return __reduce_or_sync(whole_warp, value);
  }

  // __threadfence is always the sequentially consistent fence, which is the dearer one.
  static VYRE_DETAIL_DEVICE void fence(memory_order order, memory_scope scope) {
    if (order == memory_order::seq_cst) {
      scope == memory_scope::block ? __threadfence_block() : __threadfence();
    } else if (scope == memory_scope::block) {
      asm volatile("fence.acq_rel.cta;" ::: "memory");
    } else {
      asm volatile("fence.acq_rel.gpu;" ::: "memory");
    }
  }

  template <class T>
  static VYRE_DETAIL_DEVICE T load_acquire(const T* address) {
    gpu::native_word<T> value = 0;
    if constexpr (sizeof(T) == 4) {
      asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    } else {
      asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    }
    return value;
  }

  /// Unlike a volatile load, it may hit the multiprocessor's own cache.
  template <class T>
  static VYRE_DETAIL_DEVICE T load_in_block(const T* address) {
    gpu::native_word<T> value = 0;
    if constexpr (sizeof(T) == 4) {
      asm volatile("ld.relaxed.cta.u32 %0, [%1];" : "=r"(value) : "l"(address));
    } else {
      asm volatile("ld.relaxed.cta.u64 %0, [%1];" : "=l"(value) : "l"(address));
    }
    return value;
  }

 private:
  static constexpr lane_mask whole_warp = 0xFFFFFFFFU;
};

}  // namespace vyre::detail::cuda
