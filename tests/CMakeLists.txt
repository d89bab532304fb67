find_package(GTest REQUIRED)
include(VyreTesting)

# Optimising a test any further takes longer than it saves. Device code keeps its level.
add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>")
vyre_optimise_cuda(-O1)

add_library(vyre_test_support STATIC support/main.cpp)
target_include_directories(vyre_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(vyre_test_support PUBLIC vyre::vyre vyre_development GTest::gtest)
target_compile_options(vyre_test_support PRIVATE ${vyre_unoptimised})
if(VYRE_SANITIZERS)
  target_compile_definitions(vyre_test_support PUBLIC VYRE_SANITIZED)
endif()
if(VYRE_HIP)
  target_link_libraries(vyre_test_support PUBLIC vyre::hip) # hipcc reads every file as HIP.
endif()

# The sorts and sums that runtime/cuda/bulk.cu lists, in place of compiling CUB again.
if(TARGET vyre::cuda)
  add_library(test_cuda_bulk INTERFACE)
  target_link_libraries(test_cuda_bulk INTERFACE vyre_runtime_cuda)
  target_compile_definitions(test_cuda_bulk INTERFACE VYRE_TEST_LINKS_CUDA_BULK)
endif()

# For the tests of what is in src/.
add_library(vyre_internals INTERFACE)
target_include_directories(vyre_internals INTERFACE "${PROJECT_SOURCE_DIR}/src")

foreach(part IN ITEMS core testing parallel regex scan spans matches graph datalog egraph induce io runtime fuzz mpi cli
                      python examples embedding hip package headers docs)
  add_subdirectory(${part})
endforeach()
