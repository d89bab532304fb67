// The backend that an example runs on. The examples' code is the same for each.
#pragma once

#ifdef __CUDACC__
#include <vyre/backends/cuda_bulk.cuh>
using example_backend = vyre::cuda_backend;
#else
#include <vyre/backends/cpu_bulk.hpp>
#include <vyre/backends/cpu_reference.hpp>
using example_backend = vyre::cpu_backend;
#endif
