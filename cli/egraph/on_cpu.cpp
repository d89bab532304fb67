// The e-graph's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>

#include "egraph/backend_egraph.hpp"

namespace vyre::cli {

std::unique_ptr<any_egraph> any_egraph::on_cpu(const common_options& options) {
  return std::make_unique<backend_egraph<cpu_backend>>(*options.open().target<cpu_backend>());
}

}  // namespace vyre::cli
