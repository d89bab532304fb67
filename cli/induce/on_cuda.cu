// The inducer's instantiation for the CUDA backend, and nothing else.
#include <memory>
#include <optional>

#include <vyre/precompiled/cuda_bulk.cuh>

#include "backends/cuda.cuh"
#include "induce/make_inducer.hpp"

namespace vyre::cli {

std::unique_ptr<any_inducer> any_inducer::on_cuda(const common_options& options) {
  const std::optional<cuda_backend> backend = open_cuda(options);
  return backend ? make_inducer(*backend, options) : nullptr;
}

}  // namespace vyre::cli
