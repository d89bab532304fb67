// The CPU backend with one lane: a block is one thread, and blocks spread over the cores. It runs
// the same kernel source as a GPU, and needs nothing beyond the standard library.
#pragma once

#include <vyre/backends/cpu/device.hpp>
#include <vyre/backends/cpu/single_lane_block.hpp>
#include <vyre/core/basic_backend.hpp>
#include <vyre/core/buffer.hpp>

namespace vyre {

/// Its device memory is host memory, and all work is done when the call that queued it returns.
class cpu_backend
    : public detail::basic_backend<detail::cpu::device<detail::cpu::single_lane_block>> {
 public:
  cpu_backend() : cpu_backend{cpu_options{}} {}
  explicit cpu_backend(const cpu_options& settings) : basic_backend{settings} {}
};

template <>
inline constexpr bool is_prebuilt<cpu_backend> = true;

}  // namespace vyre
