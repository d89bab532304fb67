// In a file of its own, so that trying the GPU loads one empty kernel and no other.
#include <vyre/backends/cuda.cuh>
#include <vyre/runtime/detail/gpu_sharing.hpp>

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

std::optional<int> detail::gpu_ordinal(const any_backend& backend) {
  const auto* gpu = backend.target<cuda_backend>();
  return gpu != nullptr ? std::optional{gpu->device_ordinal()} : std::nullopt;
}

void detail::wait_for_every_stream(const any_backend& backend) {
  if (const auto* gpu = backend.target<cuda_backend>()) gpu->synchronize_device();
}

}  // namespace vyre
