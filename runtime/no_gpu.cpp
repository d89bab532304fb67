// Stands in for cuda/ where there is no compiler or runtime library for it.
#include <vyre/core/error.hpp>

#include "gpu.hpp"

namespace vyre {

bool has_gpu_kernels() noexcept {
  return false;
}

std::optional<any_backend> detail::open_gpu(const backend_options& options) {
  if (options.choice == backend_choice::automatic) return std::nullopt;
  throw error{errc::no_device, "open_backend", "vyre was built without a GPU's backend",
              "choose the CPU, or build vyre where nvcc is installed"};
}

}  // namespace vyre
