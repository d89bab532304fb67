# How vyre's own programs are compiled. None of this reaches a project that only uses the headers.

option(VYRE_WARNINGS_AS_ERRORS "Fail on a warning in vyre's own programs" OFF)
option(VYRE_QUICK_CUDA "Leave the CUDA tests, examples and benchmarks unoptimised, where they cannot run" OFF)
option(VYRE_GPU_PROGRAMS "Build the tests and examples that need a GPU without being asked" ON)
option(VYRE_FUZZ "Build the libFuzzer targets; the C++ compiler must be Clang" OFF)
set(VYRE_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  find_program(VYRE_CCACHE ccache)
  if(VYRE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${VYRE_CCACHE}")
    set(CMAKE_CUDA_COMPILER_LAUNCHER "${VYRE_CCACHE}")
  endif()
endif()

# Warnings and sanitizers, for every test, benchmark, example and tool to link.
add_library(vyre_development INTERFACE)

block()
  set(host -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
  set(device "")
  if(VYRE_WARNINGS_AS_ERRORS)
    list(APPEND host -Werror)
    list(APPEND device --Werror=all-warnings)
  endif()
  # nvcc's generated line markers are not pedantic C++.
  set(cxx ${host} -Wpedantic)
  list(TRANSFORM host PREPEND "-Xcompiler=")
  if(VYRE_SANITIZERS)
    list(APPEND cxx -fsanitize=${VYRE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND VYRE_SANITIZERS MATCHES address)
      # As with GCC. Each of thousands of fibers would otherwise map a second stack.
      list(APPEND cxx -fsanitize-address-use-after-return=never)
    endif()
    target_link_options(vyre_development INTERFACE -fsanitize=${VYRE_SANITIZERS})
  endif()
  target_compile_options(vyre_development INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>"
                                                    "$<$<COMPILE_LANGUAGE:CUDA>:${host};${device}>")
endblock()

# For the static libraries, which users link into programs and shared libraries alike.
function(vyre_compile_as_library target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Position-independent code would otherwise keep GCC from inlining what is not declared inline.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-semantic-interposition>")
  if(PROJECT_IS_TOP_LEVEL)
    target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:vyre_development>")
  endif()
  if(VYRE_HIP)
    # hipcc would read these files as HIP, and once more for each device.
    target_compile_options(${target} PRIVATE -xc++ -Wno-unused-command-line-argument)
  endif()
endfunction()

# For C++ that takes longer to optimise than to run. GCC's -Og compiles as fast as its -O0.
if(NOT VYRE_HIP) # There the level would reach the device code too.
  set(vyre_unoptimised "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>>")
endif()

# For a test or an example that only runs on a GPU. The target gpu_programs builds them all.
function(vyre_needs_gpu program)
  if(NOT TARGET gpu_programs)
    add_custom_target(gpu_programs)
  endif()
  add_dependencies(gpu_programs ${program})
  if(NOT VYRE_GPU_PROGRAMS)
    set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
    if(TEST ${program})
      set_tests_properties(${program} PROPERTIES DISABLED ON)
    endif()
  endif()
endfunction()

# Sets the level of the CUDA files in this folder and below. nvcc refuses a second -O.
function(vyre_optimise_cuda level)
  string(REPLACE -O3 ${level} flags "${CMAKE_CUDA_FLAGS_RELEASE}")
  if(VYRE_QUICK_CUDA AND VYRE_HAVE_CUDA)
    string(REPLACE ${level} -O0 flags "${flags}")
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
      string(APPEND flags " --Ofast-compile=max")
    endif()
    # The runtime's kernels are still compiled for all of them.
    list(GET CMAKE_CUDA_ARCHITECTURES -1 last)
    set(CMAKE_CUDA_ARCHITECTURES ${last} PARENT_SCOPE)
  endif()
  set(CMAKE_CUDA_FLAGS_RELEASE "${flags}" PARENT_SCOPE)
endfunction()
