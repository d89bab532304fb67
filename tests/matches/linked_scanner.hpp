// What a matcher's prefilter needs on a backend that is not prebuilt: the scanner's
// kernels, which scan/executors.cpp has compiled already.
#pragma once

#include <memory>

#include <vyre/scan/detail/execute/executor.hpp>

namespace vyre {

// Its header needs a library that a build without this backend may lack.
template <unsigned Lanes>
  requires(Lanes == 32 || Lanes == 64)
class cpu_lanes_backend;

extern template std::unique_ptr<scan::detail::executor>
scan::detail::compile_executor<scan::detail::executor, cpu_lanes_backend<32>>(
    const cpu_lanes_backend<32>&, const scan::program&, const scan::options&);

}  // namespace vyre
