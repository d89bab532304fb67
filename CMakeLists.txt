cmake_minimum_required(VERSION 3.25)
project(
  vyre
  VERSION 0.1.0
  DESCRIPTION "Symbolic, irregular work on GPUs"
  LANGUAGES CXX)

set(VYRE_CUDA AUTO CACHE STRING "Offer the CUDA backend: ON, OFF, or AUTO for when nvcc is found")
set(VYRE_MPI AUTO CACHE STRING "Offer vyre::mpi: ON, OFF, or AUTO for when MPI is found")
option(VYRE_HIP "Offer the HIP backend; the C++ compiler must be hipcc" OFF)
option(VYRE_BUILD_CLI "Build the vyre command" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_BENCHMARKS "Build the benchmarks" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(VyreDevelopment)
include(VyreCuda)

add_subdirectory(src)
add_subdirectory(backends)
include(VyreMpi)
add_subdirectory(runtime)

if(VYRE_BUILD_TESTS OR VYRE_BUILD_BENCHMARKS)
  enable_testing()
  # Oracles for the tests, and peers for the benchmarks.
  find_package(Hyperscan)
  find_package(PCRE2)
endif()
if(VYRE_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(VYRE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(VYRE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(VYRE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(VYRE_INSTALL)
  include(VyreInstall)
endif()
