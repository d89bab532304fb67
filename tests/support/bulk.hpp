// The bulk primitives of the backends that a test program is built for.
#pragma once

// A backend's folder is on the include path only in the programs built for it.
#include <vyre/backends/cpu_bulk.hpp>
#ifdef VYRE_TEST_LINKS_CUDA_BULK
#include <vyre/backends/cuda/bulk_library.cuh>
#elif __has_include(<vyre/backends/cuda_bulk.cuh>)
#include <vyre/backends/cuda_bulk.cuh>
#elif __has_include(<vyre/backends/hip_bulk.hpp>)
#include <vyre/backends/hip_bulk.hpp>
#endif
