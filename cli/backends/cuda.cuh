// The CUDA backend as the common options ask for it.
#pragma once

#include <optional>

#include <vyre/backends/cuda.cuh>

#include "common_options.hpp"

namespace vyre::cli {

/// Nothing if the choice is ours and the machine has no GPU or no driver.
inline std::optional<cuda_backend> open_cuda(const common_options& options) {
  if (options.backend == backend_choice::automatic && cuda_backend::device_count() == 0) {
    return std::nullopt;
  }
  std::optional<int> device = options.device;
  if (const int count = cuda_backend::device_count();
      !device && options.place_on_node && count != 0) {
    device = *options.place_on_node % count;
  }
  // A backend's budget is fixed when it is made, so another one asks how much is free.
  const cuda_backend probe{cuda_options{.device = device}};
  return cuda_backend{cuda_options{.device = device, .budget = options.budget(probe.free_bytes())}};
}

}  // namespace vyre::cli
