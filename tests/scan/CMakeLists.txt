vyre_add_host_test(scan_plan SOURCES factors_test.cpp plan_test.cpp)
vyre_add_host_test(scan_tuning UNOPTIMISED SOURCES promotion_test.cpp tune_test.cpp
                   LIBRARIES vyre::cpu_reference)

add_library(scan_cpu_scanners STATIC EXCLUDE_FROM_ALL cpu_scanners.cpp)
target_link_libraries(scan_cpu_scanners PUBLIC vyre_test_support vyre::cpu_reference)

vyre_add_backend_test(
  scan_engines UNOPTIMISED
  SOURCES alphabet_test.cpp conformance_test.cpp extremes_test.cpp random_test.cpp scanner_test.cpp
          filter_test.cpp record_test.cpp stream_test.cpp
  CUDA_SOURCES any_scanner.cpp cuda_test.cu
  BACKENDS cpu cpu32 cpu64 cuda
  LIBRARIES scan_cpu_scanners scan_oracles
  LABELS differential)

if(TEST scan_engines)
  vyre_add_test_kernels(scan_engines any_scanner.cpp)

  # The longest test runs as two halves, side by side.
  add_test(NAME scan_engines_second_half COMMAND scan_engines)
  set_tests_properties(scan_engines PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
  set_tests_properties(scan_engines_second_half PROPERTIES LABELS differential TIMEOUT 900
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")
  set_tests_properties(scan_engines scan_engines_second_half PROPERTIES COST 100)
endif()
