// The inducer's instantiation for the CUDA backend, and nothing else.
#include <memory>

#include <vyre/backends/cuda/bulk_library.cuh>

#include "induce/make_inducer.hpp"

namespace vyre::cli {

std::unique_ptr<any_inducer> any_inducer::on_cuda(const common_options& options) {
  return make_inducer(*options.open().target<cuda_backend>(), options);
}

}  // namespace vyre::cli
