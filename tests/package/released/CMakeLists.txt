# The examples of a release, with their own CMake files, over an installed vyre. EXAMPLES is their folder.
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
