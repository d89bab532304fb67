# A libFuzzer program fuzz_NAME for each NAME.cpp, which starts from seeds/NAME and NAME.dict.
# Without VYRE_FUZZ nothing is built, but the files are in the compilation database, for clang-tidy.
find_package(nlohmann_json 3.9 REQUIRED)

add_library(fuzz_harness OBJECT EXCLUDE_FROM_ALL harness.cpp)
# The CPU backend's target would bring the scan's kernels, which no target runs.
target_include_directories(fuzz_harness PUBLIC ..
                           "$<TARGET_PROPERTY:vyre_cpu_reference,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(fuzz_harness PUBLIC vyre::io vyre_development vyre_internals
                                          nlohmann_json::nlohmann_json)

set(targets regex perl rules path rewrites edge_list matrix_market triples egraph_json datalog facts)
if(NOT VYRE_FUZZ)
  list(TRANSFORM targets APPEND .cpp)
  target_sources(fuzz_harness PRIVATE ${targets})
  return()
endif()

add_custom_target(fuzz_tests)
foreach(name IN LISTS targets)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzz_tests fuzz_${name})
endforeach()
target_sources(fuzz_regex PRIVATE ../regex/simulate.cpp)
set_target_properties(fuzz_regex PROPERTIES UNITY_BUILD ON)
