// The backend for NVIDIA GPUs of compute capability 7.5 and later. A file that includes it is
// compiled as CUDA, and may use the CPU backends too.
#pragma once

// Older ones garble a designated initialiser that skips a member, which is how options are given.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#error "vyre needs nvcc 12.4 or later. Fix: use a newer CUDA Toolkit, or the CPU backend."
#endif

#include <cuda_runtime.h>

#include <vyre/backends/cuda/runtime.cuh>
#include <vyre/backends/gpu/backend.hpp>

namespace vyre {

using cuda_options = gpu_options<cudaStream_t>;

/// Built from nothing, from a `cudaStream_t`, or from `cuda_options`.
class cuda_backend : public detail::gpu::backend<detail::cuda::runtime> {
 public:
  using backend::backend;
};

template <>
inline constexpr bool is_prebuilt<cuda_backend> = true;

}  // namespace vyre
