// The backend that suits the compiler, and its bulk primitives if the file asks for them.
#pragma once

#ifdef __NVCC__
#include <vyre/backends/cuda.cuh>
#ifdef NEEDS_BULK
#include <vyre/backends/cuda_bulk.cuh>
#endif
using backend = vyre::cuda_backend;
#else
#include <vyre/backends/cpu_reference.hpp>
#ifdef NEEDS_BULK
#include <vyre/backends/cpu_bulk.hpp>
#endif
using backend = vyre::cpu_backend;
#endif
