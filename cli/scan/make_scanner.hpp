// The scanner for one process or for several ranks, on a backend that is already chosen.
#pragma once

#include <memory>

#include "scan/backend_scanner.hpp"
#ifdef VYRE_CLI_MPI
#include "mpi/backend_range_scanner.hpp"
#endif

namespace vyre::cli {

template <class Backend>
std::unique_ptr<any_scanner> make_scanner(const Backend& backend, const common_options& options,
                                          const compiled_rules& rules,
                                          const scan_request& request) {
#ifdef VYRE_CLI_MPI
  if (options.ranks > 1)
    return std::make_unique<backend_range_scanner<Backend>>(backend, rules, request,
                                                            options.threads);
#endif
  return std::make_unique<backend_scanner<Backend>>(backend, rules, request, options.threads);
}

}  // namespace vyre::cli
