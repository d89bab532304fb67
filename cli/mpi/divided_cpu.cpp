// The divided workers on the CPU backend, and the choice of the GPU's.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>

#include "mpi/divided.hpp"
#include "mpi/divided_inducer.hpp"
#include "mpi/partitioned_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<reach_searcher> make_divided_searcher(const any_backend& backend) {
#ifdef VYRE_CLI_CUDA
  if (!backend.is_host) return make_divided_searcher_on_gpu(backend);
#endif
  return std::make_unique<partitioned_searcher<cpu_backend>>(*backend.target<cpu_backend>());
}

std::unique_ptr<inducer> make_divided_inducer(const any_backend& backend) {
#ifdef VYRE_CLI_CUDA
  if (!backend.is_host) return make_divided_inducer_on_gpu(backend);
#endif
  return std::make_unique<divided_inducer<cpu_backend>>(*backend.target<cpu_backend>());
}

}  // namespace vyre::cli
