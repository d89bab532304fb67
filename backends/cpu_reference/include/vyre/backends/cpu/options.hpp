// The settings of the CPU backends, at any lane count. Fill them with designated initialisers:
// `vyre::cpu_backend cpu{{.threads = 4}}`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <vyre/core/memory_resource.hpp>

namespace vyre {

struct cpu_options {
  /// Worker threads, the caller's included. 0 means one for each core that the process may use,
  /// or 2 with 32 or 64 lanes, where small grids keep tests short.
  unsigned threads = 0;
  /// Null for the heap.
  std::shared_ptr<memory_resource> resource = nullptr;
  /// The most bytes that buffers may hold at once.
  std::uint64_t budget = unlimited;
  /// The most blocks in one launch.
  std::uint64_t max_wave_blocks = unlimited;
  /// The most shared memory that a block may ask for.
  std::size_t max_shared_bytes = std::size_t{256} << 10U;
  /// With 32 or 64 lanes, decides the order in which the threads of a block take turns.
  std::uint64_t seed = 0;
};

}  // namespace vyre
