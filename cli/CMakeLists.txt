find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp egraph/*.cpp induce/*.cpp reach/*.cpp scan/*.cpp)
add_executable(vyre_cli ${sources})
set_target_properties(vyre_cli PROPERTIES OUTPUT_NAME vyre UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(vyre_cli PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(
  vyre_cli PRIVATE vyre::io vyre::runtime vyre_development fmt::fmt-header-only
                   nlohmann_json::nlohmann_json)
# The slow files stay apart, so that they compile beside the rest.
set_property(SOURCE egraph/on_cpu.cpp induce/on_cpu.cpp reach/on_cpu.cpp scan/on_cpu.cpp
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
if(VYRE_SANITIZERS)
  # Only kernels are worth optimising there, and the scan's are precompiled.
  target_compile_options(vyre_cli PRIVATE ${vyre_unoptimised})
  set_property(SOURCE egraph/on_cpu.cpp induce/on_cpu.cpp reach/on_cpu.cpp PROPERTY COMPILE_OPTIONS -O1)
endif()

if(TARGET vyre::cuda)
  target_sources(vyre_cli PRIVATE egraph/on_cuda.cu induce/on_cuda.cu reach/on_cuda.cu
                                  scan/on_cuda.cu)
  target_link_libraries(vyre_cli PRIVATE vyre::cuda)
  set_target_properties(vyre_cli PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_definitions(vyre_cli PRIVATE VYRE_CLI_CUDA)
endif()

if(TARGET vyre::mpi)
  target_sources(vyre_cli PRIVATE mpi/followers.cpp mpi/launch.cpp mpi/scan.cpp mpi/split_lines.cpp)
  target_link_libraries(vyre_cli PRIVATE vyre::mpi)
  target_compile_definitions(vyre_cli PRIVATE VYRE_CLI_MPI)
else()
  target_sources(vyre_cli PRIVATE mpi/absent.cpp)
endif()

# CLI11 is slow to optimise, and runs once.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(vyre_cli_options OBJECT ${sources})
set_target_properties(vyre_cli_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(vyre_cli_options PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(vyre_cli_options PRIVATE vyre::runtime vyre_development CLI11::CLI11 fmt::fmt-header-only)
target_compile_definitions(vyre_cli_options PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_compile_options(vyre_cli_options PRIVATE ${vyre_unoptimised})
target_link_libraries(vyre_cli PRIVATE vyre_cli_options)
