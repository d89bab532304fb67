// The e-graph's instantiation for the CUDA backend, and nothing else.
#include <memory>

#include <vyre/backends/cuda/bulk_library.cuh>

#include "egraph/backend_egraph.hpp"

namespace vyre::cli {

std::unique_ptr<any_egraph> any_egraph::on_cuda(const common_options& options) {
  return std::make_unique<backend_egraph<cuda_backend>>(*options.open().target<cuda_backend>());
}

}  // namespace vyre::cli
