// In a file of its own, so that trying the GPU loads one empty kernel and no other.
#include "backends/cuda.cuh"

#include "backends/choose.hpp"
#include "backends/open_gpu.hpp"

namespace vyre::cli {

std::optional<cuda_backend> open_cuda(const common_options& options) {
  return open_gpu<cuda_backend>(options);
}

bool opens_cuda(const common_options& options) {
  return open_cuda(options).has_value();
}

}  // namespace vyre::cli
