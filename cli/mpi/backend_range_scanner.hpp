// `any_range_scanner` over one backend.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <vector>

#include <vyre/mpi/range_scanner.hpp>

#include "mpi/any_range_scanner.hpp"
#include "scan/backend_scanner.hpp"

namespace vyre::cli {

template <class Backend>
class backend_range_scanner final : public backend_scanner<Backend>, public any_range_scanner {
 public:
  backend_range_scanner(const Backend& backend, const compiled_group& rules,
                        const scan_request& request, unsigned threads)
      : backend_scanner<Backend>{backend, rules, request, threads},
        ranges_{MPI_COMM_WORLD, this->scanner(), {.host = {.threads = threads}}} {}

  std::vector<scan::match> find_in_ranges(io::source& own) override {
    return ranges_.find_all(own);
  }
  std::vector<std::uint64_t> count_in_ranges(io::source& own) override {
    return ranges_.count_by_id(own);
  }

 private:
  mpi::range_scanner<Backend> ranges_;
};

}  // namespace vyre::cli
