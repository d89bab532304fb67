// E-graphs on the CUDA backend.
#include "cuda/prebuilt_cuda.cuh"
#include "egraph_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<egraph_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
