// The searcher's instantiation for the CPU backend, and nothing else.
#include <memory>

#include <vyre/backends/cpu_bulk.hpp>

#include "backends/cpu.hpp"
#include "reach/make_searcher.hpp"

namespace vyre::cli {

std::unique_ptr<any_searcher> any_searcher::on_cpu(const common_options& options) {
  return make_searcher(open_cpu(options), options);
}

}  // namespace vyre::cli
