// What it takes to share a GPU's memory with other libraries in the process.
#pragma once

#include <optional>

#include <vyre/runtime/any_backend.hpp>

namespace vyre::detail {

/// The GPU's number, or nothing for the CPU.
[[nodiscard]] std::optional<int> gpu_ordinal(const any_backend& backend);

/// Waits for the work on every stream of that GPU.
void wait_for_every_stream(const any_backend& backend);

}  // namespace vyre::detail
