// The inducer for one process or for several ranks, on a backend that is already chosen.
#pragma once

#include <memory>

#include "induce/backend_inducer.hpp"
#ifdef VYRE_CLI_MPI
#include "mpi/divided_inducer.hpp"
#endif

namespace vyre::cli {

template <class Backend>
std::unique_ptr<any_inducer> make_inducer(const Backend& backend,
                                          [[maybe_unused]] const common_options& options) {
#ifdef VYRE_CLI_MPI
  if (options.ranks > 1) return std::make_unique<divided_inducer<Backend>>(backend);
#endif
  return std::make_unique<backend_inducer<Backend>>(backend);
}

}  // namespace vyre::cli
