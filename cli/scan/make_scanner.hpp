// The scanner for one process or for several ranks, on a backend that is already chosen.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "scan/backend_scanner.hpp"
#include "scan/merged_scanner.hpp"
#ifdef VYRE_CLI_MPI
#include "mpi/backend_range_scanner.hpp"
#endif

namespace vyre::cli {

template <class Backend>
std::unique_ptr<any_scanner> make_scanner(const Backend& backend, const common_options& options,
                                          const compiled_rules& rules,
                                          const scan_request& request) {
  std::vector<std::unique_ptr<any_scanner>> scanners;
  for_each_group(rules.groups, [&](const compiled_group& group) {
#ifdef VYRE_CLI_MPI
    if (options.ranks > 1) {
      return scanners.push_back(std::make_unique<backend_range_scanner<Backend>>(
          backend, group, request, options.threads));
    }
#endif
    scanners.push_back(
        std::make_unique<backend_scanner<Backend>>(backend, group, request, options.threads));
  });
  return merge_scanners(std::move(scanners), rules);
}

}  // namespace vyre::cli
