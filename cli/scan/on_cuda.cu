// The scanner's instantiation for the CUDA backend, and nothing else.
#include <memory>

#include <vyre/backends/cuda.cuh>

#include "scan/make_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cuda(const common_options& options,
                                                  const compiled_rules& rules,
                                                  const scan_request& request) {
  return make_scanner(*options.open().target<cuda_backend>(), options, rules, request);
}

}  // namespace vyre::cli
