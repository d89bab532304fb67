find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Static where possible, like fmt and the CUDA runtime, so that the binary can be copied elsewhere.
find_path(VYRE_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(VYRE_ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
mark_as_advanced(VYRE_ZSTD_INCLUDE_DIR VYRE_ZSTD_LIBRARY)

# The readers in <vyre/io/...>.
add_library(vyre_io INTERFACE)
add_library(vyre::io ALIAS vyre_io)
target_include_directories(vyre_io SYSTEM INTERFACE "${VYRE_ZSTD_INCLUDE_DIR}")
target_link_libraries(vyre_io INTERFACE vyre::vyre "${VYRE_ZSTD_LIBRARY}")

add_executable(
  vyre_cli
  byte_size.cpp
  command_line.cpp
  console.cpp
  host_memory.cpp
  inputs.cpp
  main.cpp
  output.cpp
  stats.cpp
  scan/command.cpp
  scan/match_writer.cpp
  scan/on_cpu.cpp
  scan/prepare.cpp)
set_target_properties(vyre_cli PROPERTIES OUTPUT_NAME vyre)
target_include_directories(vyre_cli PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(
  vyre_cli PRIVATE vyre::io vyre::cpu_reference vyre_development CLI11::CLI11 fmt::fmt-header-only
                   nlohmann_json::nlohmann_json)
set_property(SOURCE command_line.cpp PROPERTY COMPILE_DEFINITIONS
                                              VYRE_VERSION="${PROJECT_VERSION}")

if(TARGET vyre::cuda)
  target_sources(vyre_cli PRIVATE scan/on_cuda.cu)
  target_link_libraries(vyre_cli PRIVATE vyre::cuda)
  set_target_properties(vyre_cli PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_definitions(vyre_cli PRIVATE VYRE_CLI_CUDA)
endif()
