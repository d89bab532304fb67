# The target `headers` reads each public header alone, with each compiler that can read it, and fails
# on a warning. Only the front ends run: with nothing called, there is no code to generate.

find_program(VYRE_GCC g++)
find_program(VYRE_CLANG NAMES clang++-22 clang++)
find_program(VYRE_HIPCC hipcc)
mark_as_advanced(VYRE_GCC VYRE_CLANG VYRE_HIPCC)
if(NOT (VYRE_GCC AND VYRE_CLANG AND VYRE_HIPCC AND TARGET vyre::cuda))
  return()
endif()

set(root "${PROJECT_SOURCE_DIR}")
file(GLOB backend_folders "${root}/backends/*/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${root}/include/*.hpp" "${root}/backends/*.hpp"
     "${root}/backends/*.cuh")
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

set(stamps "")
foreach(header IN LISTS headers)
  file(RELATIVE_PATH path "${root}" "${header}")
  # A header is internal if it opens namespaces, and all of them are in `detail`.
  file(STRINGS "${header}" opened REGEX "^namespace vyre.* {")
  set(public "${opened}")
  list(FILTER public EXCLUDE REGEX detail)
  if(opened AND NOT public AND NOT path MATCHES "^backends/")
    continue()
  endif()

  set(readers gcc clang nvcc)
  set(flags ${common})
  if(path MATCHES "^backends/cuda/")
    set(readers clang_cuda nvcc)
  elseif(path MATCHES "^backends/gpu/")
    set(readers clang_cuda nvcc hipcc)
  elseif(path MATCHES "^backends/hip/")
    set(readers hipcc)
  elseif(path MATCHES "^include/vyre/mpi")
    if(NOT TARGET vyre::mpi)
      continue()
    endif()
    list(APPEND flags ${vyre_mpi_flags})
  endif()

  foreach(reader IN LISTS readers)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${path}.${reader}")
    set(runtime "")
    if(reader STREQUAL "hipcc" AND path MATCHES "^backends/gpu/")
      set(runtime "#include <hip/hip_runtime.h>\n") # A CUDA compiler includes its own unasked.
    endif()
    file(CONFIGURE OUTPUT "${stem}.cpp" CONTENT "${runtime}#include \"${header}\"\n")
    set(output "")
    if(reader STREQUAL "nvcc")
      set(output -o "${stem}.ptx")
    endif()
    add_custom_command(
      OUTPUT "${stem}.passed"
      COMMAND ${read_${reader}} ${flags} "${stem}.cpp" ${output}
      COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.passed"
      DEPENDS ${headers}
      COMMENT "Reading ${path} alone with ${reader}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND stamps "${stem}.passed")
  endforeach()
endforeach()
add_custom_target(headers DEPENDS ${stamps})
