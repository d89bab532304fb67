vyre_add_host_test(scan_plan SOURCES factors_test.cpp plan_test.cpp)
vyre_add_host_test(scan_tuning SOURCES promotion_test.cpp tune_test.cpp LIBRARIES vyre::cpu_reference)

find_package(nlohmann_json REQUIRED)
set(libraries nlohmann_json::nlohmann_json vyre::io)
set(definitions "")
if(Hyperscan_FOUND)
  list(APPEND libraries Hyperscan::hs)
  list(APPEND definitions VYRE_HAS_HYPERSCAN)
endif()
if(VYRE_SANITIZERS)
  list(APPEND definitions VYRE_TEST_SANITIZED)
endif()

vyre_add_backend_test(
  scan_engines
  SOURCES any_scanner.cpp conformance_test.cpp extremes_test.cpp random_test.cpp scanner_test.cpp
          filter_test.cpp record_test.cpp stream_test.cpp
  CUDA_SOURCES cuda_test.cu
  BACKENDS cpu cpu32 cpu64 cuda
  LIBRARIES ${libraries}
  DEFINITIONS ${definitions}
  LABELS differential)

# Optimising the tests' own code takes far longer than it saves. The scanners keep their level.
if(TARGET scan_engines)
  target_compile_options(scan_engines PRIVATE $<$<CONFIG:Release>:-O1>)
  set_source_files_properties(any_scanner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                         COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()
string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}") # Host code only.

# The longest test runs as two halves, side by side.
if(TEST scan_engines)
  add_test(NAME scan_engines_second_half COMMAND scan_engines)
  set_tests_properties(scan_engines PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
  set_tests_properties(scan_engines_second_half PROPERTIES LABELS differential TIMEOUT 900
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")
  set_tests_properties(scan_engines scan_engines_second_half PROPERTIES COST 100)
endif()
