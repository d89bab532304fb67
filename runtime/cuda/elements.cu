// Arrays of any type on the CUDA backend.
#include "cuda/prebuilt_cuda.cuh"
#include "element_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<element_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
