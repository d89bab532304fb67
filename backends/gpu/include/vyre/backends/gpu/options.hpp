// The settings of the GPU backends. Fill them with designated initialisers:
// `vyre::cuda_backend gpu{{.stream = stream, .budget = bytes}}`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <vyre/core/memory_resource.hpp>

namespace vyre {

template <class Stream>
struct gpu_options {
  /// By default, the calling thread's current device. Calls leave the current device as it was.
  std::optional<int> device = std::nullopt;
  /// A stream of that device, which must outlive the backend and its buffers.
  Stream stream = nullptr;
  /// Null for a stream-ordered pool that keeps its memory until the backend and its buffers are
  /// gone.
  std::shared_ptr<memory_resource> resource = nullptr;
  /// The most bytes that buffers may hold at once.
  std::uint64_t budget = unlimited;
  /// The most blocks in one launch, if fewer than the device takes.
  std::uint64_t max_wave_blocks = unlimited;
  /// Whether the library's calls appear as ranges in a profiler.
  bool trace = true;
};

}  // namespace vyre
