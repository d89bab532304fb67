// The searcher's instantiation for the CUDA backend, and nothing else.
#include <memory>

#include <vyre/backends/cuda/bulk_library.cuh>

#include "reach/make_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<any_searcher> any_searcher::on_cuda(const common_options& options) {
  return make_searcher(*options.open().target<cuda_backend>(), options);
}

}  // namespace vyre::cli
