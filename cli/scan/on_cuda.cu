// The scanner's instantiation for the CUDA backend, and nothing else.
#include <memory>
#include <optional>

#include <vyre/precompiled/cuda.cuh>

#include "backends/cuda.cuh"
#include "scan/make_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cuda(const common_options& options,
                                                  const compiled_rules& rules,
                                                  const scan_request& request) {
  const std::optional<cuda_backend> backend = open_cuda(options);
  return backend ? make_scanner(*backend, options, rules, request) : nullptr;
}

}  // namespace vyre::cli
