// The CPU backend as the common options ask for it.
#pragma once

#include <vyre/backends/cpu_reference.hpp>

#include "common_options.hpp"
#include "host_memory.hpp"

namespace vyre::cli {

inline cpu_backend open_cpu(const common_options& options) {
  return cpu_backend{{.threads = options.threads, .budget = options.budget(free_host_bytes())}};
}

}  // namespace vyre::cli
