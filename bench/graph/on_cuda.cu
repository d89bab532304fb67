// The graph benchmarks on the CUDA backend.
#include <vyre/backends/cuda/bulk_library.cuh>

#include "graph/cases.hpp"

void vyre::bench::add_cuda_graph_benchmarks() {
  graphs::add_cases<cuda_backend>("cuda");
}
