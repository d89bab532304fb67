# The three kinds of test program. Each function takes
#
#   NAME SOURCES file... [LIBRARIES target...] [DEFINITIONS macro...] [LABELS label...]
#
# vyre_add_host_test          NAME, for code that needs no backend.
# vyre_add_backend_test       NAME for the CPU backends, and NAME_cuda and NAME_hip from the same
#                             .cpp files. BACKENDS picks some of cpu, cpu32, cpu64, cuda and hip.
#                             CUDA_SOURCES are for NAME_cuda alone.
# vyre_add_differential_test  The same, less cpu, which the others are all compared with. These
#                             carry the label "differential".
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

function(vyre_add_host_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;DEFINITIONS;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE vyre_test_support ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  # Reading GoogleTest and the library takes longer than compiling most test files.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  add_test(NAME ${name} COMMAND ${name})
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
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;BACKENDS;LIBRARIES;DEFINITIONS;LABELS")
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS ${VYRE_TEST_BACKENDS})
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
    set(labels ${arg_LABELS})
    if(NOT family STREQUAL "cpu")
      set(program ${name}_${family})
      list(APPEND labels gpu)
    endif()
    if(family STREQUAL "cuda")
      list(APPEND sources ${arg_CUDA_SOURCES})
      vyre_compile_as_cuda(${name} sources)
    endif()
    vyre_add_host_test(${program} SOURCES ${sources} LIBRARIES ${targets} ${arg_LIBRARIES}
                       DEFINITIONS ${arg_DEFINITIONS} LABELS ${labels})
    vyre_name_test_backends(${program} "${targets}" "${types}")
  endforeach()
endfunction()

function(vyre_add_differential_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;BACKENDS;LIBRARIES;DEFINITIONS;LABELS")
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS cpu32 cpu64 cuda hip)
  endif()
  vyre_add_backend_test(${name} SOURCES ${arg_SOURCES} BACKENDS ${arg_BACKENDS} LIBRARIES
                        ${arg_LIBRARIES} DEFINITIONS ${arg_DEFINITIONS} LABELS differential
                        ${arg_LABELS})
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
