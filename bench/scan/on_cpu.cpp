// The scanner on the CPU backend.
#include <vyre/backends/cpu_reference.hpp>

#include "scan/on_backend.hpp"

namespace vyre::bench {

contender_ptr on_cpu(const task& job) {
  return std::make_shared<on_backend<cpu_backend>>(job);
}

}  // namespace vyre::bench
