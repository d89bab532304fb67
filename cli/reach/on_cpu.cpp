// The searcher's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>

#include "reach/make_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<any_searcher> any_searcher::on_cpu(const common_options& options) {
  return make_searcher(*options.open().target<cpu_backend>(), options);
}

}  // namespace vyre::cli
