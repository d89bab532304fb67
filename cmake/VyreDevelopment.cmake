# How vyre's own programs are compiled. None of this reaches a project that only uses the headers.

option(VYRE_WARNINGS_AS_ERRORS "Fail on a warning in vyre's own programs" OFF)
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
    target_link_options(vyre_development INTERFACE -fsanitize=${VYRE_SANITIZERS})
  endif()
  target_compile_options(vyre_development INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>"
                                                    "$<$<COMPILE_LANGUAGE:CUDA>:${host};${device}>")
endblock()
