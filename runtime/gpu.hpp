// What the runtime asks of a GPU's files. A program links either those of cuda/ or no_gpu.cpp.
#pragma once

#include <optional>

#include <vyre/runtime/open_backend.hpp>

namespace vyre::detail {

/// Nothing if the choice is automatic and the GPU does not work.
std::optional<any_backend> open_gpu(const backend_options& options);

}  // namespace vyre::detail
