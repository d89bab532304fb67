find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME layers COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py")
endif()

# The target `headers` reads each public header with each compiler that can read it, and fails on a
# warning. Only the front ends run: with nothing called, there is no code to generate. One compiler
# shows that a header stands alone, and Clang and nvcc then read them all in one file.

find_program(VYRE_GCC g++)
find_program(VYRE_CLANG NAMES clang++-22 clang++)
find_program(VYRE_HIPCC hipcc)
mark_as_advanced(VYRE_GCC VYRE_CLANG VYRE_HIPCC)
if(NOT (VYRE_GCC AND VYRE_CLANG AND VYRE_HIPCC AND TARGET vyre::cuda))
  return()
endif()

set(root "${PROJECT_SOURCE_DIR}")
file(GLOB backend_folders "${root}/backends/*/include" "${root}/runtime/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${root}/include/*.hpp" "${root}/backends/*.hpp"
     "${root}/backends/*.cuh" "${root}/runtime/include/*.hpp")
list(TRANSFORM backend_folders PREPEND -I)
set(common -std=c++20 "-I${root}/include" ${backend_folders})

set(strict -Wall -Wextra -Werror -fsyntax-only)
set(read_gcc "${VYRE_GCC}" ${strict} -x c++)
set(read_clang "${VYRE_CLANG}" ${strict} -x c++)
set(read_nvcc "${CMAKE_CUDA_COMPILER}" -ccbin "${VYRE_GCC}" -Xcompiler=-Wall,-Wextra,-Werror
              --Werror=all-warnings -arch=sm_90 --ptx --fdevice-syntax-only -x cu)
set(read_clang_cuda "${VYRE_CLANG}" ${strict} -x cuda --cuda-host-only -Wno-unknown-cuda-version
                    "--cuda-path=${CUDAToolkit_BIN_DIR}/..")
foreach(folder IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
  list(APPEND read_clang_cuda -isystem "${folder}/cccl")
endforeach()
set(read_hipcc "${VYRE_HIPCC}" ${strict} --offload-arch=gfx90a --cuda-device-only
               -Wno-unused-command-line-argument -isystem "${root}/backends/hip/clang15" -x hip)

# Adds to `stamps` a reading of TEXT, with the other arguments as flags.
function(vyre_add_reading name reader text)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}.${reader}")
  file(CONFIGURE OUTPUT "${stem}.cpp" CONTENT "${text}")
  set(output "")
  if(reader STREQUAL "nvcc")
    set(output -o "${stem}.ptx")
  endif()
  add_custom_command(
    OUTPUT "${stem}.passed"
    COMMAND ${read_${reader}} ${ARGN} "${stem}.cpp" ${output}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.passed"
    DEPENDS ${headers}
    COMMENT "Reading ${name} with ${reader}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(stamps ${stamps} "${stem}.passed" PARENT_SCOPE)
endfunction()

set(stamps "")
set(for_nvcc "")
set(for_clang "")
foreach(header IN LISTS headers)
  file(RELATIVE_PATH path "${root}" "${header}")
  # A header is internal if it opens namespaces, and all of them are in `detail`.
  file(STRINGS "${header}" opened REGEX "^namespace vyre.* {")
  set(public "${opened}")
  list(FILTER public EXCLUDE REGEX detail)
  if(opened AND NOT public AND NOT path MATCHES "^backends/")
    continue()
  endif()

  set(readers gcc)
  set(flags ${common})
  if(path MATCHES "^backends/cuda/")
    set(readers clang_cuda)
  elseif(path MATCHES "^backends/gpu/")
    set(readers clang_cuda hipcc)
  elseif(path MATCHES "^backends/hip/")
    set(readers hipcc)
  elseif(path MATCHES "^include/vyre/mpi")
    if(NOT TARGET vyre::mpi)
      continue()
    endif()
    list(APPEND flags ${vyre_mpi_flags})
  endif()

  set(text "#include \"${header}\"\n")
  if(NOT readers STREQUAL "hipcc")
    string(APPEND for_nvcc "${text}")
  endif()
  if(readers STREQUAL "gcc")
    string(APPEND for_clang "${text}")
  endif()
  foreach(reader IN LISTS readers)
    set(runtime "")
    if(reader STREQUAL "hipcc" AND path MATCHES "^backends/gpu/")
      set(runtime "#include <hip/hip_runtime.h>\n") # A CUDA compiler includes its own unasked.
    endif()
    vyre_add_reading("${path}" ${reader} "${runtime}${text}" ${flags})
  endforeach()
endforeach()
vyre_add_reading(all clang "${for_clang}" ${common} ${vyre_mpi_flags})
vyre_add_reading(all nvcc "${for_nvcc}" ${common} ${vyre_mpi_flags})
add_custom_target(headers DEPENDS ${stamps})
