// The inducer's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>

#include "backends/cpu.hpp"
#include "induce/make_inducer.hpp"

namespace vyre::cli {

std::unique_ptr<any_inducer> any_inducer::on_cpu(const common_options& options) {
  return make_inducer(open_cpu(options), options);
}

}  // namespace vyre::cli
