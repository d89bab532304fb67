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

# Sets OUT to those of the other arguments, which are architectures, that vyre's kernels compile for.
# CMake takes a word such as `native` only alone. The fallback's PTX runs on every GPU that vyre does.
function(vyre_usable_architectures out)
  set(usable "")
  foreach(architecture IN LISTS ARGN)
    if(architecture MATCHES "^(native|all|all-major)$")
      set(usable ${architecture})
      break()
    elseif(architecture MATCHES "^([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 75)
      list(APPEND usable ${architecture})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES usable)
  if(NOT usable)
    set(usable 75)
  endif()
  set(${out} "${usable}" PARENT_SCOPE)
endfunction()

# Sets OUT to whether code for the architectures BUILT runs wherever code for WANTED would, and on
# those very GPUs without the driver having to compile it.
function(vyre_code_serves out built wanted)
  set(${out} OFF PARENT_SCOPE)
  foreach(architecture IN LISTS wanted)
    if(NOT architecture MATCHES "^(([0-9]+)[0-9])(-real|-virtual)?$")
      return()
    endif()
    set(number ${CMAKE_MATCH_1})
    set(major ${CMAKE_MATCH_2})
    math(EXPR first_of_next "(${major} + 1) * 10")
    string(COMPARE EQUAL "${CMAKE_MATCH_3}" -real serves_later)
    set(serves_own OFF)
    foreach(code IN LISTS built)
      if(code MATCHES "^(${major}[0-9])(-real)?$" AND CMAKE_MATCH_1 LESS_EQUAL number)
        set(serves_own ON)
      endif()
      if(code MATCHES "^([0-9]+)(-virtual)?$" AND CMAKE_MATCH_1 LESS_EQUAL first_of_next)
        set(serves_later ON)
      endif()
    endforeach()
    if(NOT serves_own OR NOT serves_later)
      return()
    endif()
  endforeach()
  set(${out} ON PARENT_SCOPE)
endfunction()

# Sets OUT to whether the runtime of toolkit VERSION can link what the nvcc of version BUILT compiled.
function(vyre_toolkit_links out version built)
  set(${out} OFF PARENT_SCOPE)
  if(built MATCHES "^([0-9]+)[.][0-9]+")
    math(EXPR next_major "${CMAKE_MATCH_1} + 1")
    if(version VERSION_GREATER_EQUAL CMAKE_MATCH_0 AND version VERSION_LESS next_major)
      set(${out} ON PARENT_SCOPE)
    endif()
  endif()
endfunction()
