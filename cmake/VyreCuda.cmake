# Enables CUDA as VYRE_CUDA asks, and sets VYRE_HAVE_CUDA.

set(VYRE_HAVE_CUDA "${VYRE_CUDA}")
if(VYRE_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  set(VYRE_HAVE_CUDA OFF)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 12.0 QUIET) # The first release that reads C++20.
    set(VYRE_HAVE_CUDA ${CUDAToolkit_FOUND})
  endif()
endif()
if(NOT VYRE_HAVE_CUDA)
  message(STATUS "vyre: building without CUDA")
  return()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE vyre_no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(vyre_no_gpu)
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
  else()
    set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
  endif()
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)

# CMake learnt nvcc's flag for C++20 in 3.25.2, and Debian 12 has 3.25.1.
if(NOT "cuda_std_20" IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
