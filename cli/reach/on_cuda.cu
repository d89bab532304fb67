// The searcher's instantiation for the CUDA backend, and nothing else.
#include <memory>
#include <optional>

#include <vyre/precompiled/cuda_bulk.cuh>

#include "backends/cuda.cuh"
#include "reach/make_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<any_searcher> any_searcher::on_cuda(const common_options& options) {
  const std::optional<cuda_backend> backend = open_cuda(options);
  return backend ? make_searcher(*backend, options) : nullptr;
}

}  // namespace vyre::cli
