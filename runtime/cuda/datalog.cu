// Datalog on the CUDA backend.
#include "cuda/prebuilt_cuda.cuh"
#include "datalog_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<datalog_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
