// The backend for AMD GPUs with 64-lane wavefronts, such as gfx90a. A file that includes it is
// compiled by hipcc. It passes the compiler, but has not been run on a device.
#pragma once

#include <hip/hip_runtime.h>

#include <vyre/backends/gpu/backend.hpp>
#include <vyre/backends/hip/runtime.hpp>

namespace vyre {

using hip_options = gpu_options<hipStream_t>;

/// Built from nothing, from a `hipStream_t`, or from `hip_options`.
class hip_backend : public detail::gpu::backend<detail::hip::runtime> {
 public:
  using backend::backend;
};

}  // namespace vyre
