// The small kernels around a record scan, in blocks that the policy allows.
#pragma once

#include <cstdint>

#include <vyre/core/backend.hpp>
#include <vyre/parallel/for_each_index.hpp>
#include <vyre/scan/run/grids.hpp>

namespace vyre::scan::detail {

/// Calls `body(ctx, index)` for each index below `count`.
template <class Policy, class Backend, class Body>
void for_each_index(const Backend& backend, std::uint64_t count, const Body& body) {
  vyre::detail::for_each_index(backend, count, body, block_threads<Policy>(backend, 256));
}

}  // namespace vyre::scan::detail
