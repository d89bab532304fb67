// The inducer's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>

#include "induce/make_inducer.hpp"

namespace vyre::cli {

std::unique_ptr<any_inducer> any_inducer::on_cpu(const common_options& options) {
  return make_inducer(*options.open().target<cpu_backend>(), options);
}

}  // namespace vyre::cli
