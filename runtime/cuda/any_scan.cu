// The way from an `any_backend` to the kernels of scan.cu.
#include "cuda/prebuilt_cuda.cuh"
#include "scan_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<scan_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
