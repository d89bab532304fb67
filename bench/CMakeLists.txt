find_package(benchmark REQUIRED)
vyre_optimise_cuda(-O3)

add_executable(vyre_bench main.cpp datalog/cases.cpp egraph/cases.cpp graph/on_cpu.cpp induce/on_cpu.cpp
                          egraph/dag_cases.cpp induce/task.cpp scan/c_tokens.cpp scan/cases.cpp
                          scan/on_vyre.cpp scan/workloads.cpp)
target_include_directories(vyre_bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}"
                                              "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(vyre_bench PRIVATE vyre::io vyre::runtime vyre_development
                                         benchmark::benchmark)
set_target_properties(vyre_bench PROPERTIES UNITY_BUILD ON)
if(Hyperscan_FOUND)
  target_sources(vyre_bench PRIVATE scan/on_hyperscan.cpp)
  target_link_libraries(vyre_bench PRIVATE Hyperscan::hs)
  target_compile_definitions(vyre_bench PRIVATE VYRE_BENCH_HYPERSCAN)
endif()
if(PCRE2_FOUND)
  target_sources(vyre_bench PRIVATE matches/cases.cpp)
  target_link_libraries(vyre_bench PRIVATE PCRE2::8)
  target_compile_definitions(vyre_bench PRIVATE VYRE_BENCH_PCRE2)
endif()
if(TARGET vyre::cuda)
  target_sources(vyre_bench PRIVATE ceilings.cu graph/on_cuda.cu
                                    induce/on_cuda.cu)
  target_link_libraries(vyre_bench PRIVATE vyre::cuda)
  target_compile_definitions(vyre_bench PRIVATE VYRE_BENCH_CUDA)
endif()

# The lexer's rules are built in, so that the binary can be copied to another machine.
set(rules_file "${PROJECT_SOURCE_DIR}/examples/c.rules")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${rules_file}")
file(READ "${rules_file}" c_rules)
string(REGEX REPLACE ";.*" "" toolkit_headers "${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}")
file(CONFIGURE OUTPUT c_inputs.hpp @ONLY CONTENT [[
#pragma once
inline constexpr const char* c_rules = R"rules(@c_rules@)rules";
inline constexpr const char* toolkit_headers = "@toolkit_headers@";
]])

add_test(NAME bench COMMAND vyre_bench "--benchmark_out=${PROJECT_BINARY_DIR}/results.json")
set_tests_properties(bench PROPERTIES LABELS bench TIMEOUT 7200)

# That the benchmarks still run and still check their matches, on inputs too small to time.
add_test(NAME bench_smoke
         COMMAND vyre_bench "--benchmark_filter=^e?graph/|^datalog/|^match/(access|split)|^induce/.*generated|^(scan|stream|records|compile|size)/(few|generated|spans|tokens|worst)")
set(small VYRE_BENCH_BYTES=2000000 VYRE_BENCH_ITERATIONS=1 "VYRE_BENCH_HEADERS=${PROJECT_SOURCE_DIR}/include")
set_tests_properties(bench_smoke PROPERTIES ENVIRONMENT "${small}")
