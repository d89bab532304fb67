// DAG extraction on the CUDA backend.
#include "cuda/prebuilt_cuda.cuh"
#include "extract_dag_calls.hpp"

namespace vyre::detail {

template std::unique_ptr<extract_dag_calls> calls_if_gpu(const any_backend&);

}  // namespace vyre::detail
