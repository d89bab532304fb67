# What vyre asks of nvcc and of this machine's GPUs. A script can test all that names no target.

set(vyre_oldest_cuda 12.4) # Also in <vyre/backends/cuda.cuh>, which says why.

# Code for sm_80 runs on every 8.x, and a driver compiles the PTX of 90 for any later GPU.
set(vyre_portable_architectures 80-real 90)

# Sets OUT to a message if COMPILER is too old an nvcc, and otherwise to nothing.
function(vyre_check_nvcc out compiler)
  execute_process(COMMAND "${compiler}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(${out} "" PARENT_SCOPE)
  if(banner MATCHES "Cuda compilation tools, release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS vyre_oldest_cuda)
    string(CONCAT complaint "vyre needs CUDA ${vyre_oldest_cuda} or later, and ${compiler} is ${CMAKE_MATCH_1}. "
                  "Fix: name a newer nvcc in CMAKE_CUDA_COMPILER, or set VYRE_CUDA=OFF.")
    set(${out} "${complaint}" PARENT_SCOPE)
  endif()
endfunction()

# Sets OUT to the architectures of this machine's GPUs that both vyre and COMPILER know, or to the
# portable ones if there are none. Unlike `native`, each comes with PTX, for a copy on a newer GPU.
function(vyre_default_architectures out compiler)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE present ERROR_QUIET)
  execute_process(COMMAND "${compiler}" --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  string(REPLACE "." "" present "${present}")
  string(REPLACE "\n" ";" present "${present}")
  set(chosen "")
  foreach(architecture IN LISTS present)
    if(architecture GREATER_EQUAL 75 AND known MATCHES "sm_${architecture}\n")
      list(APPEND chosen ${architecture})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    set(chosen ${vyre_portable_architectures})
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()

function(vyre_require_cuda_20 target scope)
  # CMake learnt nvcc's flag in 3.25.2. What VyreCuda.cmake teaches an older one reaches no other project.
  if(CMAKE_PROJECT_NAME STREQUAL "vyre" OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
    target_compile_features(${target} ${scope} cuda_std_20)
  else()
    target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
  endif()
endfunction()
