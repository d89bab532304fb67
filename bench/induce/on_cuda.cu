// The rule induction benchmarks on the CUDA backend.
#include <vyre/backends/cuda.cuh>

#include "induce/cases.hpp"

void vyre::bench::add_cuda_induce_benchmarks() {
  rules::add_cases<cuda_backend>("cuda");
}
