find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Apart, for a test that needs no GPU to see one scanner take over from another.
set(scanners byte_size.cpp scan/block_feed.cpp scan/block_reader.cpp scan/file_batch.cpp scan/handover.cpp
             scan/merged_scanner.cpp scan/part_cutter.cpp)
add_library(vyre_cli_scanners OBJECT ${scanners})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     *.cpp datalog/*.cpp egraph/*.cpp induce/*.cpp reach/*.cpp scan/*.cpp scan/perl/*.cpp)
list(REMOVE_ITEM sources ${scanners})
add_executable(vyre_cli ${sources})
target_link_libraries(vyre_cli PRIVATE vyre_cli_scanners)
set_target_properties(vyre_cli PROPERTIES OUTPUT_NAME vyre CUDA_RUNTIME_LIBRARY Static)

# Loading the shared C++ library takes an eighth of the time of a small scan.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" VYRE_HAVE_STATIC_LIBSTDCXX)
if(VYRE_HAVE_STATIC_LIBSTDCXX AND NOT VYRE_SANITIZERS)
  target_link_options(vyre_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()

# All that depends on MPI, so that the rest compiles alike with any MPI or none.
add_library(vyre_cli_ranks OBJECT)
target_link_libraries(vyre_cli PRIVATE vyre_cli_ranks)
if(TARGET vyre::mpi)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
  list(FILTER sources EXCLUDE REGEX /absent.cpp$)
  target_sources(vyre_cli_ranks PRIVATE ${sources})
  target_link_libraries(vyre_cli_ranks PRIVATE vyre::mpi)
  if(TARGET vyre::cuda)
    target_sources(vyre_cli_ranks PRIVATE mpi/divided_cuda.cu)
    target_link_libraries(vyre_cli_ranks PRIVATE vyre::cuda)
    target_compile_definitions(vyre_cli_ranks PRIVATE VYRE_CLI_CUDA)
  endif()
else()
  target_sources(vyre_cli_ranks PRIVATE mpi/absent.cpp)
endif()

foreach(target IN ITEMS vyre_cli vyre_cli_ranks vyre_cli_scanners)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC vyre::io vyre::runtime
                        PRIVATE vyre_development fmt::fmt-header-only nlohmann_json::nlohmann_json)
  if(VYRE_SANITIZERS)
    # Only kernels are worth optimising there, and the runtime has those.
    target_compile_options(${target} PRIVATE ${vyre_unoptimised})
  endif()
endforeach()

# CLI11 is slow to optimise, and runs once.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp)
add_library(vyre_cli_options OBJECT ${sources})
set_target_properties(vyre_cli_options PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(vyre_cli_options PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(vyre_cli_options PRIVATE vyre::runtime vyre_development CLI11::CLI11 fmt::fmt-header-only)
target_compile_definitions(vyre_cli_options PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_compile_options(vyre_cli_options PRIVATE ${vyre_unoptimised})
target_link_libraries(vyre_cli PRIVATE vyre_cli_options)
