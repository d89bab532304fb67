# vyre::io, the readers and writers of <vyre/io/...>. It is built only for a target that links it,
# and left out where its libraries are missing.

include(VyreCompression)
if(NOT TARGET nlohmann_json::nlohmann_json) # The enclosing project may have fetched its own.
  find_package(nlohmann_json 3.9 QUIET)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  list(APPEND vyre_missing_packages nlohmann-json3-dev)
endif()
if(vyre_missing_packages)
  list(JOIN vyre_missing_packages " " packages)
  if(VYRE_BUILD_CLI OR VYRE_BUILD_TESTS OR VYRE_BUILD_BENCHMARKS)
    message(FATAL_ERROR "vyre: libraries are missing. Fix: install ${packages} (by their Debian names).")
  endif()
  message(STATUS "vyre: building without vyre::io, which needs ${packages}")
  return()
endif()
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(vyre_io STATIC EXCLUDE_FROM_ALL ${sources})
add_library(vyre::io ALIAS vyre_io)
target_include_directories(vyre_io PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(vyre_io PUBLIC vyre::vyre Threads::Threads
                      PRIVATE vyre::compression "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")

set_target_properties(vyre_io PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Position-independent code would otherwise keep GCC from inlining what is not declared inline.
  target_compile_options(vyre_io PRIVATE -fno-semantic-interposition)
endif()

# Each folder is compiled as one file, since reading the standard headers is most of the work.
set_target_properties(vyre_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  target_link_libraries(vyre_io PRIVATE "$<BUILD_INTERFACE:vyre_development>")
endif()
if(VYRE_FUZZ)
  target_compile_options(vyre_io PRIVATE -fsanitize=fuzzer-no-link)
endif()
if(VYRE_HIP)
  # hipcc reads every file as HIP.
  target_link_libraries(vyre_io PRIVATE "$<BUILD_INTERFACE:vyre::hip>")
endif()
