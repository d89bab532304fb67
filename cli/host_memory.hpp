// How much of the host's memory the command lets an input take.
#pragma once

#include <cstdint>

#include <vyre/runtime/open_backend.hpp>

namespace vyre::cli {

/// The largest file to read whole. A buffer that grows holds its bytes twice for a moment.
inline std::uint64_t max_input_bytes() {
  return free_host_bytes() / 2;
}

}  // namespace vyre::cli
