// The divided workers on the CUDA backend. They link the sorts and sums of vyre::runtime.
#include <memory>

#include <vyre/backends/cuda/bulk_library.cuh>

#include "mpi/divided.hpp"
#include "mpi/divided_inducer.hpp"
#include "mpi/partitioned_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<reach_searcher> make_divided_searcher_on_gpu(const any_backend& backend) {
  return std::make_unique<partitioned_searcher<cuda_backend>>(*backend.target<cuda_backend>());
}

std::unique_ptr<inducer> make_divided_inducer_on_gpu(const any_backend& backend) {
  return std::make_unique<divided_inducer<cuda_backend>>(*backend.target<cuda_backend>());
}

}  // namespace vyre::cli
