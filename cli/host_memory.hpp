// How much memory this process can take on the host before the system swaps or kills it.
#pragma once

#include <cstdint>

namespace vyre::cli {

/// What is free or reclaimable, or the container's limit if that is less.
std::uint64_t free_host_bytes();

/// The largest file to read whole. A buffer that grows holds its bytes twice for a moment.
inline std::uint64_t max_input_bytes() {
  return free_host_bytes() / 2;
}

}  // namespace vyre::cli
