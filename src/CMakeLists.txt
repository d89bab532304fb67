# libvyre: all that needs no backend. The readers and writers of io/ are left out where their
# libraries are missing, and only vyre::io makes a program link those.

find_package(Threads REQUIRED)
include(VyreCompression)
if(NOT TARGET nlohmann_json::nlohmann_json) # The enclosing project may have fetched its own.
  find_package(nlohmann_json 3.9 QUIET)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  list(APPEND vyre_missing_packages nlohmann-json3-dev)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
if(vyre_missing_packages)
  list(JOIN vyre_missing_packages " " packages)
  if(VYRE_BUILD_CLI OR VYRE_PYTHON OR VYRE_BUILD_TESTS OR VYRE_BUILD_BENCHMARKS)
    message(FATAL_ERROR "vyre: libraries are missing. Fix: install ${packages} (by their Debian names).")
  endif()
  message(STATUS "vyre: building without vyre::io, which needs ${packages}")
  list(FILTER sources EXCLUDE REGEX "^io/.+/") # The files in io/ itself need no library.
endif()

add_library(vyre STATIC ${sources})
add_library(vyre::vyre ALIAS vyre)
target_include_directories(vyre PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                           PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(vyre PUBLIC cxx_std_20)
target_link_libraries(vyre PUBLIC Threads::Threads)

if(NOT vyre_missing_packages)
  target_link_libraries(vyre PRIVATE "$<BUILD_INTERFACE:vyre::compression>"
                                     "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
  add_library(vyre_io INTERFACE)
  add_library(vyre::io ALIAS vyre_io)
  target_link_libraries(vyre_io INTERFACE vyre::vyre vyre::compression)
endif()

vyre_compile_as_library(vyre)

# Each folder is compiled as one file, since reading the standard headers is most of the work.
set_target_properties(vyre PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  string(REPLACE / _ group "${folder}")
  set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group})
endforeach()

if(VYRE_FUZZ)
  target_compile_options(vyre PRIVATE -fsanitize=fuzzer-no-link)
endif()
