// The way from an `any_backend` to the kernels of scan.cpp.
#include "cpu/prebuilt_cpu.hpp"
#include "scan_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<scan_calls> calls_if_cpu(const any_backend&);

}  // namespace vyre::detail
