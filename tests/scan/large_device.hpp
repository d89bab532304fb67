// The planner's view of a device the size of an H100, with its tables in host memory.
#pragma once

#include <cstdint>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/scan/detail/tables/plan.hpp>

namespace vyre::scan::detail {

inline constexpr plan_limits large_device{32,     thread_shapes<32, 32>, 128, 256,
                                          80'000, {65'536, 65'536}};

inline scan_plan<std::uint32_t> tables_for(const program& rules, const options& choices) {
  const cpu_backend memory{{.threads = 1}};
  return plan_scan<std::uint32_t>(rules, choices, large_device, uploader::to(memory));
}

}  // namespace vyre::scan::detail
