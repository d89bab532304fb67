// The scanner's instantiation for the CPU backend, and nothing else.
#include <memory>

#include "backends/cpu.hpp"
#include "scan/make_scanner.hpp"

namespace vyre::cli {

std::unique_ptr<any_scanner> any_scanner::on_cpu(const common_options& options,
                                                 const compiled_rules& rules,
                                                 const scan_request& request) {
  return make_scanner(open_cpu(options), options, rules, request);
}

}  // namespace vyre::cli
