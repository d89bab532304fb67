// In a file of its own, so that trying the GPU loads one empty kernel and no other.
#include <vyre/backends/cuda.cuh>

#include "gpu.hpp"
#include "try_gpu.hpp"

namespace vyre {

bool has_gpu_kernels() noexcept {
  return true;
}

std::optional<any_backend> detail::open_gpu(const backend_options& options) {
  const std::optional<cuda_backend> gpu = try_gpu<cuda_backend>(options);
  if (!gpu) return std::nullopt;
  return any_backend{*gpu};
}

}  // namespace vyre
