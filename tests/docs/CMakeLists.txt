find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR VYRE_SANITIZERS)
  return()
endif()

set(check Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py")
add_test(NAME docs_links COMMAND ${check} links)

# The pages are written for CUDA. nvcc's front end instantiates all that they call.
if(TARGET vyre::cuda AND TARGET vyre::cpu_lanes)
  set(mpi --without mpi.md)
  set(flags "")
  if(TARGET vyre::mpi)
    set(mpi "")
    set(flags ${vyre_mpi_flags})
  endif()
  foreach(folder IN ITEMS . backends/cpu_reference backends/gpu backends/cuda runtime)
    list(APPEND flags "-I${PROJECT_SOURCE_DIR}/${folder}/include")
  endforeach()
  # A block declares results that it leaves to the reader.
  add_test(NAME docs_code
           COMMAND ${check} ${mpi} code -- "${CMAKE_CUDA_COMPILER}" -std=c++20 -arch=sm_90 --ptx
                   --fdevice-syntax-only --Werror=all-warnings --diag-suppress=177,550 ${flags}
           COMMAND_EXPAND_LISTS)
endif()
