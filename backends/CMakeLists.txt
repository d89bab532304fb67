# Declares the target vyre::NAME, whose users include <vyre/backends/HEADER> from FOLDER/include.
function(vyre_add_backend name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;HEADER" "LIBRARIES")
  add_library(vyre_${name} INTERFACE)
  add_library(vyre::${name} ALIAS vyre_${name})
  target_include_directories(
    vyre_${name} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/include>")
  target_link_libraries(vyre_${name} INTERFACE vyre::vyre ${arg_LIBRARIES})
  set_target_properties(vyre_${name} PROPERTIES VYRE_HEADER "${arg_HEADER}")
endfunction()

find_package(Threads REQUIRED)
vyre_add_backend(cpu_reference FOLDER cpu_reference HEADER cpu_reference.hpp
                 LIBRARIES Threads::Threads)
target_sources(vyre PRIVATE cpu_reference/src/vector_unit.cpp)
target_include_directories(vyre PRIVATE cpu_reference/include)

if(PROJECT_IS_TOP_LEVEL)
  set(Boost_USE_STATIC_LIBS ON) # So that a test can be copied to a machine without Boost.
endif()
find_package(Boost 1.69 CONFIG QUIET COMPONENTS context)
if(TARGET Boost::context)
  vyre_add_backend(cpu_lanes FOLDER cpu_reference HEADER cpu_lanes.hpp
                   LIBRARIES vyre::cpu_reference Boost::context)
else()
  message(STATUS "vyre: no Boost.Context, so no CPU backend with 32 or 64 lanes")
endif()

# What the two GPU backends share.
vyre_add_backend(gpu FOLDER gpu)

if(VYRE_HAVE_CUDA)
  # NVTX loads a profiler's library at run time.
  vyre_add_backend(cuda FOLDER cuda HEADER cuda.cuh LIBRARIES vyre::gpu ${CMAKE_DL_LIBS})
  vyre_require_cuda_20(vyre_cuda INTERFACE)
endif()

if(VYRE_HIP)
  vyre_add_backend(hip FOLDER hip HEADER hip.hpp LIBRARIES vyre::gpu)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    target_include_directories(vyre_hip SYSTEM
                               INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/hip/clang15>")
  endif()
endif()
