// The CUDA backend as the common options ask for it.
#pragma once

#include <optional>

#include <vyre/backends/cuda.cuh>

#include "common_options.hpp"

namespace vyre::cli {

/// Nothing if the choice is ours and the GPU does not work.
std::optional<cuda_backend> open_cuda(const common_options& options);

}  // namespace vyre::cli
