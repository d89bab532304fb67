// The choice of a backend at run time, among those that vyre::runtime was built with.
#pragma once

#include <cstdint>
#include <optional>

#include <vyre/runtime/any_backend.hpp>

namespace vyre {

enum class backend_choice : std::uint8_t { automatic, cpu, cuda };

struct backend_options {
  /// `automatic` takes the CPU if the GPU is absent, busy, full or cannot run the kernels.
  backend_choice choice = backend_choice::automatic;
  /// The GPU's number. By default, the calling thread's current device.
  std::optional<int> device = std::nullopt;
  /// For processes that share a machine's GPUs: without `device`, this number modulo their count.
  std::optional<int> place_on_node = std::nullopt;
  /// For the CPU. 0 means one for each core that the process may use.
  unsigned threads = 0;
  /// The most bytes that buffers may hold at once. By default, nine tenths of what is free.
  std::optional<std::uint64_t> budget = std::nullopt;
};

/// Has loaded a kernel on a GPU that it returns, so that one which does not work is known at once.
/// Throws errc::no_device for a GPU that is asked for by name or number and is not there.
[[nodiscard]] any_backend open_backend(const backend_options& options = {});

/// Whether vyre::runtime was built with kernels for a GPU.
[[nodiscard]] bool has_gpu_kernels() noexcept;

/// The host memory that is free or reclaimable, or the container's limit if that is less.
[[nodiscard]] std::uint64_t free_host_bytes();

}  // namespace vyre
