// In a file of its own, so that trying the GPU loads one empty kernel and no other.
#include "backends/choose.hpp"
#include "backends/cuda.cuh"

namespace vyre::cli {

bool opens_cuda(const common_options& options) {
  return open_cuda(options).has_value();
}

}  // namespace vyre::cli
