// The scanner's instantiation for the CUDA backend, and nothing else.
#include <memory>
#include <optional>

#include "backends/cuda.cuh"
#include "scan/backend_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cuda(const common_options& options,
                                                  const scan::program& rules,
                                                  const scan::options& choices) {
  using scanner = backend_scanner<cuda_backend, text_home::device>;
  const std::optional<cuda_backend> backend = open_cuda(options);
  return backend ? std::make_unique<scanner>(*backend, rules, choices) : nullptr;
}

}  // namespace vyre::cli
