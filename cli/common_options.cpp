#include "common_options.hpp"

#include <vyre/core/error.hpp>

namespace vyre::cli {

any_backend common_options::open() const {
  if (opened) return *opened;
  if (backend == backend_choice::cuda && !has_gpu_kernels()) {
    throw error{errc::no_device, "--backend cuda", "this vyre was built without that backend",
                "use --backend cpu, or build the release preset where nvcc is installed"};
  }
  return open_backend({.choice = backend,
                       .device = device,
                       .place_on_node = place_on_node,
                       .threads = threads,
                       .budget = memory_limit});
}

}  // namespace vyre::cli
