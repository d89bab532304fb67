// Turns --backend into a call of one of a subcommand's factories. Each of those is defined in a
// file of its own, which only a build with that backend compiles.
#pragma once

#include <vyre/core/error.hpp>

#include "common_options.hpp"

namespace vyre::cli {

/// Whether `Product::on_cuda` would find a GPU that works. Only in a build with that backend.
bool opens_cuda(const common_options& options);

/// Returns `Product::on_cuda(options, arguments...)`, or `Product::on_cpu` with the same arguments
/// if the user asks for that, or the former is absent or returns null.
template <class Product, class... Arguments>
auto make_on_chosen_backend(const common_options& options, const Arguments&... arguments) {
#ifdef VYRE_CLI_CUDA
  if (options.backend != backend_choice::cpu) {
    if (auto made = Product::on_cuda(options, arguments...)) return made;
  }
#else
  if (options.backend == backend_choice::cuda) {
    throw error{errc::no_device, "--backend cuda", "this vyre was built without that backend",
                "use --backend cpu, or build the release preset where nvcc is installed"};
  }
#endif
  return Product::on_cpu(options, arguments...);
}

}  // namespace vyre::cli
