# The examples of a release, with their own CMake files, over an installed vyre. EXAMPLES is their folder,
# and LEFT_OUT names programs, with spaces between, that are neither built nor run.
cmake_minimum_required(VERSION 3.25)
project(vyre_released_examples LANGUAGES CXX CUDA)

find_package(vyre 0.1 REQUIRED)
enable_testing()

# What they take from vyre's own build.
set(VYRE_BUILD_TESTS ON)
add_library(vyre_development INTERFACE)
function(vyre_optimise_cuda level)
endfunction()

add_subdirectory("${EXAMPLES}" examples)
add_subdirectory("${EXAMPLES}/consumer" consumer)

separate_arguments(LEFT_OUT)
foreach(program IN LISTS LEFT_OUT)
  set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "set(CTEST_CUSTOM_TESTS_IGNORE ${LEFT_OUT})\n")
