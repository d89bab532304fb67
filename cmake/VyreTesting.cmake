# The three kinds of test program. Each function takes
#
#   NAME SOURCES file... [LIBRARIES target...] [DEFINITIONS macro...] [LABELS label...]
#        [UNOPTIMISED]
#
# vyre_add_host_test          NAME, for code that needs no backend.
# vyre_add_backend_test       NAME for the CPU backends, and NAME_cuda and NAME_hip from the same
#                             .cpp files. BACKENDS picks some of cpu, cpu32, cpu64, cuda and hip.
#                             CUDA_SOURCES are for NAME_cuda alone, and CUDA_LIBRARIES likewise.
#                             WITHOUT_GPU says that NAME_cuda runs on any machine.
# vyre_add_differential_test  The same, less cpu, which the others are all compared with. These
#                             carry the label "differential".
#
# A program's C++ is compiled at -O1. UNOPTIMISED takes a third of that time under the sanitizers.
# It is for a program that runs for a moment, or whose kernels and oracles are compiled apart: in a
# library, or by vyre_add_test_kernels(NAME file...).
#
# A folder may set vyre_test_launcher to a command that starts its programs.
#
# The target LABEL_tests builds the programs with that label. The preset "thread" runs those
# labelled "thread" under TSan, and programs for a GPU are labelled "gpu".

set(VYRE_TEST_BACKENDS "cpu;cpu32;cpu64;cuda;hip" CACHE STRING "The backends to test, if found")

# For each backend: its target, and its type in the tests.
set(vyre_backend_cpu vyre::cpu_reference "vyre::cpu_backend")
set(vyre_backend_cpu32 vyre::cpu_lanes "vyre::cpu_lanes_backend<32>")
set(vyre_backend_cpu64 vyre::cpu_lanes "vyre::cpu_lanes_backend<64>")
set(vyre_backend_cuda vyre::cuda "vyre::cuda_backend")
set(vyre_backend_hip vyre::hip "vyre::hip_backend")

# For a test whose second width is not worth its time under the sanitizers.
set(vyre_lane_backends cpu32)
if(NOT VYRE_SANITIZERS)
  list(APPEND vyre_lane_backends cpu64)
endif()

function(vyre_add_host_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg UNOPTIMISED "" "SOURCES;LIBRARIES;DEFINITIONS;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE vyre_test_support ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  if(arg_UNOPTIMISED)
    target_compile_options(${name} PRIVATE ${vyre_unoptimised})
  endif()
  # Reading GoogleTest and the library takes longer than compiling most test files.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${name} COMMAND ${vyre_test_launcher} $<TARGET_FILE:${name}>)
  # support/main.cpp exits with 77 when it skipped every test.
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  foreach(label IN LISTS arg_LABELS)
    if(NOT TARGET ${label}_tests)
      add_custom_target(${label}_tests)
    endif()
    add_dependencies(${label}_tests ${name})
  endforeach()
endfunction()

function(vyre_add_backend_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNOPTIMISED;WITHOUT_GPU" ""
                        "SOURCES;CUDA_SOURCES;CUDA_LIBRARIES;BACKENDS;LIBRARIES;DEFINITIONS;LABELS")
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS ${VYRE_TEST_BACKENDS})
  endif()
  set(level "")
  if(arg_UNOPTIMISED)
    set(level UNOPTIMISED)
  endif()

  foreach(family IN ITEMS cpu cuda hip)
    set(types "")
    set(targets vyre::cpu_reference)
    foreach(backend IN LISTS arg_BACKENDS)
      list(GET vyre_backend_${backend} 0 target)
      list(GET vyre_backend_${backend} 1 type)
      if(backend MATCHES "^${family}" AND backend IN_LIST VYRE_TEST_BACKENDS AND TARGET ${target})
        list(APPEND types "${type}")
        list(APPEND targets ${target})
      endif()
    endforeach()
    if(NOT types)
      continue()
    endif()

    list(JOIN types ", " types)
    set(program ${name})
    set(sources ${arg_SOURCES})
    set(libraries ${arg_LIBRARIES})
    set(labels ${arg_LABELS})
    if(NOT family STREQUAL "cpu")
      set(program ${name}_${family})
      list(APPEND labels gpu)
    endif()
    if(family STREQUAL "cuda")
      list(APPEND sources ${arg_CUDA_SOURCES})
      list(APPEND libraries ${arg_CUDA_LIBRARIES})
      vyre_compile_as_cuda(${name} sources)
    endif()
    vyre_add_host_test(${program} ${level} SOURCES ${sources} LIBRARIES ${targets} ${libraries}
                       DEFINITIONS ${arg_DEFINITIONS} LABELS ${labels})
    vyre_name_test_backends(${program} "${targets}" "${types}")
    if(family STREQUAL "cuda" AND NOT arg_WITHOUT_GPU)
      vyre_needs_gpu(${program})
    endif()
  endforeach()
endfunction()

function(vyre_add_differential_test name)
  set(backends "")
  if(NOT BACKENDS IN_LIST ARGN)
    set(backends BACKENDS cpu32 cpu64 cuda hip)
  endif()
  vyre_add_backend_test(${name} ${ARGN} ${backends} LABELS differential)
endfunction()

# Adds optimised files to an UNOPTIMISED program. As a library's objects they are linked first, and
# the linker keeps the first copy of an inline function.
function(vyre_add_test_kernels program)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  get_target_property(folders ${program} INCLUDE_DIRECTORIES)
  add_library(${program}_kernels OBJECT ${ARGN})
  target_link_libraries(${program}_kernels PRIVATE ${libraries})
  if(folders)
    target_include_directories(${program}_kernels PRIVATE ${folders})
  endif()
  target_sources(${program} PRIVATE "$<TARGET_OBJECTS:${program}_kernels>")
endfunction()

# Replaces the files in a list with NAME.cu, which includes them: a file has one language in CMake.
function(vyre_compile_as_cuda name list)
  set(includes "")
  foreach(source IN LISTS ${list})
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "${includes}")
  set(${list} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu" PARENT_SCOPE)
endfunction()

# Writes the header through which support/backends.hpp learns what a program is built for.
function(vyre_name_test_backends program targets types)
  set(includes "")
  list(REMOVE_DUPLICATES targets)
  foreach(target IN LISTS targets)
    get_target_property(header ${target} VYRE_HEADER)
    string(APPEND includes "#include <vyre/backends/${header}>\n")
  endforeach()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${program}.include")
  file(CONFIGURE OUTPUT "${folder}/test_backends.hpp"
       CONTENT "#pragma once\n${includes}#define VYRE_TEST_BACKENDS ${types}\n")
  target_include_directories(${program} PRIVATE "${folder}")
endfunction()

# What vyre::mpi adds to a command line, for the tests that call a compiler themselves.
set(vyre_mpi_flags "")
if(TARGET vyre::mpi)
  block(PROPAGATE vyre_mpi_flags)
    set(folders "$<TARGET_PROPERTY:vyre::mpi,INTERFACE_INCLUDE_DIRECTORIES>")
    set(folders "$<FILTER:${folders},EXCLUDE,^(${PROJECT_SOURCE_DIR}/|/usr/include$|$)>")
    set(macros "$<TARGET_PROPERTY:vyre::mpi,INTERFACE_COMPILE_DEFINITIONS>")
    set(vyre_mpi_flags
        "$<$<BOOL:${folders}>:-isystem$<SEMICOLON>$<JOIN:${folders},$<SEMICOLON>-isystem$<SEMICOLON>>>"
        "$<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>")
  endblock()
endif()
