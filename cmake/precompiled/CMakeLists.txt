# Every backend's target brings the host's share of the scanner, and vyre::cpu_reference also the
# scanner of the default policy. GPU code, whose architectures are the user's choice, and other
# policies are still compiled from the headers.

function(vyre_add_precompiled name definition)
  set(target vyre_precompiled_${name})
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${name}.cpp)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PUBLIC ${definition})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  target_link_libraries(${target} PUBLIC vyre::vyre)
  if(PROJECT_IS_TOP_LEVEL)
    target_link_libraries(${target} PRIVATE vyre_development)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Position-independent code would otherwise keep GCC from inlining what is not declared inline.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

vyre_add_precompiled(host VYRE_PRECOMPILED_HOST)
target_link_libraries(vyre_gpu INTERFACE vyre_precompiled_host)

vyre_add_precompiled(cpu VYRE_PRECOMPILED_CPU)
target_include_directories(vyre_precompiled_cpu PRIVATE "${PROJECT_SOURCE_DIR}/backends/cpu_reference/include")
target_link_libraries(vyre_precompiled_cpu PUBLIC vyre_precompiled_host)
target_link_libraries(vyre_cpu_reference INTERFACE vyre_precompiled_cpu)
