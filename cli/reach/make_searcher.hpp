// The searcher for one process or for several ranks, on a backend that is already chosen.
#pragma once

#include <memory>

#include "reach/backend_searcher.hpp"
#ifdef VYRE_CLI_MPI
#include "mpi/partitioned_searcher.hpp"
#endif

namespace vyre::cli {

template <class Backend>
std::unique_ptr<any_searcher> make_searcher(const Backend& backend,
                                            [[maybe_unused]] const common_options& options) {
#ifdef VYRE_CLI_MPI
  if (options.ranks > 1) return std::make_unique<partitioned_searcher<Backend>>(backend);
#endif
  return std::make_unique<backend_searcher<Backend>>(backend);
}

}  // namespace vyre::cli
