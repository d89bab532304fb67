// The scanner's instantiation for the CPU backend, and nothing else.
#include <memory>

#include "backends/cpu.hpp"
#include "scan/backend_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cpu(const common_options& options,
                                                 const scan::program& rules,
                                                 const scan_request& request) {
  using scanner = backend_scanner<cpu_backend>;
  return std::make_unique<scanner>(open_cpu(options), rules, request, options.threads);
}

}  // namespace vyre::cli
