# Whoever links vyre::cpu_reference gets these with it. Other policies and backends, and GPU code,
# whose architectures are the user's choice, are still compiled from the headers.

add_library(vyre_precompiled STATIC EXCLUDE_FROM_ALL scan.cpp)
set_target_properties(vyre_precompiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(vyre_precompiled PUBLIC VYRE_PRECOMPILED)
target_include_directories(
  vyre_precompiled
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE "${PROJECT_SOURCE_DIR}/backends/cpu_reference/include")
target_link_libraries(vyre_precompiled PUBLIC vyre::vyre)
if(PROJECT_IS_TOP_LEVEL)
  target_link_libraries(vyre_precompiled PRIVATE vyre_development)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Position-independent code would otherwise keep GCC from inlining what is not declared inline.
  target_compile_options(vyre_precompiled PRIVATE -fno-semantic-interposition)
endif()

target_link_libraries(vyre_cpu_reference INTERFACE vyre_precompiled)
