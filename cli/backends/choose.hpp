// Turns --backend into a call of one of a subcommand's factories. Each of those is defined in a
// file of its own, which only a build with that backend compiles.
#pragma once

#include "common_options.hpp"

namespace vyre::cli {

template <class Product, class... Arguments>
auto make_on_chosen_backend(common_options options, const Arguments&... arguments) {
  options.opened = options.open();
#ifdef VYRE_CLI_CUDA
  if (!options.opened->is_host) return Product::on_cuda(options, arguments...);
#endif
  return Product::on_cpu(options, arguments...);
}

}  // namespace vyre::cli
