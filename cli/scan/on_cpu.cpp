// The scanner's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_reference.hpp>

#include "scan/make_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cpu(const common_options& options,
                                                 const compiled_rules& rules,
                                                 const scan_request& request) {
  return make_scanner(*options.open().target<cpu_backend>(), options, rules, request);
}

}  // namespace vyre::cli
