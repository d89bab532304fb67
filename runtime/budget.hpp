// The budget of a backend that `open_backend` makes.
#pragma once

#include <cstdint>

#include <vyre/runtime/open_backend.hpp>

namespace vyre::detail {

/// By default it leaves a tenth of the free memory to others.
inline std::uint64_t budget_for(const backend_options& options, std::uint64_t free_bytes) {
  return options.budget.value_or(free_bytes - (free_bytes / 10));
}

}  // namespace vyre::detail
