// Rule induction on the CUDA backend.
#include "cuda/prebuilt_cuda.cuh"
#include "induce_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<induce_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
