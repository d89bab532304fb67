// The CPU backend with warps of 32 or 64 lanes, for testing a kernel's warp logic without a GPU and
// under ASan and UBSan. Its threads are fibers, from Boost.Context.
#pragma once

#include <vyre/backends/cpu/device.hpp>
#include <vyre/backends/cpu/fiber_block.hpp>
#include <vyre/core/basic_backend.hpp>
#include <vyre/core/buffer.hpp>

namespace vyre {

/// Built to expose mistakes, not for speed. Threads take turns at each collective and atomic in a
/// seeded random order, new memory is poisoned, an asynchronous copy lands only at its wait, and a
/// divergent collective or a misaligned wide load throws errc::kernel_fault.
template <unsigned Lanes>
  requires(Lanes == 32 || Lanes == 64)
class cpu_lanes_backend
    : public detail::basic_backend<detail::cpu::device<detail::cpu::fiber_block<Lanes>>> {
 public:
  cpu_lanes_backend() : cpu_lanes_backend{cpu_options{}} {}
  explicit cpu_lanes_backend(const cpu_options& settings)
      : cpu_lanes_backend::basic_backend{settings} {}
};

}  // namespace vyre
