// The scanner on the CPU backend.
#include <vyre/backends/cpu_reference.hpp>

#include "scan/on_backend.hpp"

namespace vyre::bench {

contender_ptr on_cpu(std::span<const scan::rule> rules, scan::engine engine) {
  return std::make_unique<on_backend<cpu_backend>>(rules, engine);
}

}  // namespace vyre::bench
