// The e-graph benchmarks on the CUDA backend.
#include <vyre/backends/cuda/bulk_library.cuh>

#include "egraph/cases.hpp"

void vyre::bench::add_cuda_egraph_benchmarks() {
  egraphs::add_cases<cuda_backend>("cuda");
}
