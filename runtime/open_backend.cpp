#include <vyre/backends/cpu_reference.hpp>
#include <vyre/runtime/open_backend.hpp>

#include "budget.hpp"
#include "gpu.hpp"

namespace vyre {

any_backend open_backend(const backend_options& options) {
  if (options.choice != backend_choice::cpu) {
    if (const std::optional<any_backend> gpu = detail::open_gpu(options)) return *gpu;
  }
  return cpu_backend{
      {.threads = options.threads, .budget = detail::budget_for(options, free_host_bytes())}};
}

}  // namespace vyre
