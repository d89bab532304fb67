// The CUDA backend as the common options ask for it.
#pragma once

#include <optional>

#include <vyre/backends/cuda.cuh>

#include "backends/open_gpu.hpp"
#include "common_options.hpp"

namespace vyre::cli {

inline std::optional<cuda_backend> open_cuda(const common_options& options) {
  return open_gpu<cuda_backend>(options);
}

}  // namespace vyre::cli
