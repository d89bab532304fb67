# Builds example_NAME over a backend, and tests that it prints what NAME.expected holds. On CUDA the
# program is example_NAME_cuda, and its source may be a .cpp file too.
function(vyre_add_example name backend source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "LIBRARIES;ARGUMENTS")
  set(libraries vyre::${backend} ${arg_LIBRARIES})
  foreach(library IN LISTS libraries)
    if(NOT TARGET ${library})
      return()
    endif()
  endforeach()

  set(program example_${name})
  set(labels "")
  if(backend STREQUAL cuda)
    string(APPEND program _cuda)
    set(labels gpu)
    if(source MATCHES "[.]cpp$") # A file has one language in CMake.
      file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
      set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
    endif()
  endif()
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE ${libraries} vyre_development)

  if(VYRE_BUILD_TESTS)
    add_test(NAME ${program}
             COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=$<TARGET_FILE:${program}>;${arg_ARGUMENTS}"
                     -DEXPECTED=${name}.expected -P check_output.cmake
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${program} PROPERTIES LABELS "${labels}" SKIP_REGULAR_EXPRESSION "^Skipped")
  endif()
  if(backend STREQUAL cuda)
    vyre_needs_gpu(${program})
  endif()
endfunction()

vyre_optimise_cuda(-O3)
vyre_add_example(scan cpu_reference scan.cpp)
vyre_add_example(scan cuda scan.cu)
vyre_add_example(own_kernel cuda own_kernel.cu)
vyre_add_example(points_to runtime points_to.cpp)
foreach(backend IN ITEMS cpu_reference cuda)
  vyre_add_example(access_log ${backend} access_log.cpp)
  vyre_add_example(graph ${backend} graph.cpp)
  vyre_add_example(egraph ${backend} egraph.cpp LIBRARIES vyre::io)
  vyre_add_example(intervals ${backend} intervals.cpp LIBRARIES vyre::io)
  vyre_add_example(induce ${backend} induce.cpp)
  vyre_add_example(include_graph ${backend} include_graph/main.cpp
                   ARGUMENTS include_graph/sample include/geo/units.h include)
endforeach()
