# The default instantiations, and vyre::runtime. A backend's target brings only the scan's, so that
# a project which fetches vyre compiles the other parts' kernels only if it links vyre::runtime.

function(vyre_add_runtime_library name)
  add_library(vyre_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(vyre_${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                             PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(vyre_${name} PUBLIC vyre::vyre)
  vyre_compile_as_library(vyre_${name})
endfunction()

# The backend's target links the library, which therefore takes its headers by their folders.
function(vyre_add_scan_library name backend)
  vyre_add_runtime_library(${name} ${ARGN})
  target_include_directories(vyre_${name} PRIVATE "$<TARGET_PROPERTY:${backend},INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_libraries(${backend} INTERFACE vyre_${name})
endfunction()

file(GLOB scan CONFIGURE_DEPENDS cpu/scan*.cpp)
vyre_add_scan_library(cpu_scan vyre_cpu_reference ${scan})

file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
list(REMOVE_ITEM sources ${scan} "${CMAKE_CURRENT_SOURCE_DIR}/no_gpu.cpp")
vyre_add_runtime_library(runtime ${sources})
add_library(vyre::runtime ALIAS vyre_runtime)
target_link_libraries(vyre_runtime PUBLIC vyre::cpu_reference)

vyre_add_runtime_library(runtime_no_gpu no_gpu.cpp)

# An installed package chooses between that and CUDA's where it is used, in VyreKernels.cmake.
if(NOT TARGET vyre::cuda)
  target_link_libraries(vyre_runtime PRIVATE "$<BUILD_INTERFACE:vyre_runtime_no_gpu>")
  return()
endif()

file(GLOB scan CONFIGURE_DEPENDS cuda/scan*.cu)
vyre_add_scan_library(cuda_scan vyre_cuda ${scan})
vyre_require_cuda_20(vyre_cuda_scan PRIVATE)

file(GLOB sources CONFIGURE_DEPENDS cuda/*.cu)
list(REMOVE_ITEM sources ${scan})
vyre_add_runtime_library(runtime_cuda ${sources})
target_link_libraries(vyre_runtime_cuda PRIVATE vyre::cuda)
target_link_libraries(vyre_runtime PRIVATE "$<BUILD_INTERFACE:vyre_runtime_cuda>")

if(NOT PROJECT_IS_TOP_LEVEL)
  vyre_usable_architectures(usable ${CMAKE_CUDA_ARCHITECTURES})
  set_target_properties(vyre_cuda_scan vyre_runtime_cuda PROPERTIES CUDA_ARCHITECTURES "${usable}")
  # What is installed has to be known now. Otherwise the enclosing project may have more to say.
  if(NOT VYRE_INSTALL)
    include(VyreKernels)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL vyre_follow_architectures)
  endif()
  # CMake adds CUDA's runtime only in a project that has enabled the language.
  get_directory_property(has_cuda DIRECTORY "${CMAKE_SOURCE_DIR}" DEFINITION CMAKE_CUDA_COMPILER_LOADED)
  if(NOT has_cuda)
    target_link_libraries(vyre_runtime_cuda PRIVATE CUDA::cudart_static)
  endif()
endif()
