vyre_add_host_test(scan_plan SOURCES factors_test.cpp plan_test.cpp LIBRARIES vyre_internals vyre::cpu_reference)
vyre_add_host_test(scan_tuning UNOPTIMISED SOURCES promotion_test.cpp tune_test.cpp
                   LIBRARIES vyre::cpu_reference)

# A library for each backend, so that they compile side by side.
add_library(scan_executors_host INTERFACE)
foreach(backend IN ITEMS cpu cpu32 cpu64 cuda)
  list(GET vyre_backend_${backend} 0 target)
  list(GET vyre_backend_${backend} 1 type)
  if(NOT TARGET ${target} OR NOT (backend STREQUAL "cpu" OR backend IN_LIST VYRE_TEST_BACKENDS))
    continue()
  endif()
  set(sources executors.cpp)
  if(backend STREQUAL "cuda")
    vyre_compile_as_cuda(scan_executors sources)
  else()
    target_link_libraries(scan_executors_host INTERFACE scan_executors_${backend})
  endif()
  add_library(scan_executors_${backend} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(scan_executors_${backend} PUBLIC vyre_test_support vyre::cpu_reference ${target})
  vyre_name_test_backends(scan_executors_${backend} ${target} "${type}")
endforeach()

vyre_add_backend_test(
  scan_engines UNOPTIMISED
  SOURCES alphabet_test.cpp conformance_test.cpp extremes_test.cpp random_test.cpp scanner_test.cpp
          filter_test.cpp record_test.cpp stream_test.cpp sweep_test.cpp
  CUDA_SOURCES cuda_test.cu
  BACKENDS cpu cpu32 cpu64 cuda
  LIBRARIES scan_executors_host scan_oracles
  CUDA_LIBRARIES scan_executors_cuda
  LABELS differential)

vyre_add_backend_test(scan_cliffs UNOPTIMISED SOURCES cliff_test.cpp BACKENDS cpu cuda
                      LIBRARIES hurtful_inputs scan_oracles)
vyre_add_backend_test(scan_hard_sets SOURCES hard_sets_test.cpp BACKENDS cpu cuda
                      LIBRARIES scan_oracles vyre::io)
add_library(hurtful_inputs STATIC hurtful_inputs.cpp)
target_link_libraries(hurtful_inputs PRIVATE vyre_test_support vyre_internals vyre::io)

if(TEST scan_engines)
  # The longest test runs as two halves, side by side.
  add_test(NAME scan_engines_second_half COMMAND scan_engines)
  set_tests_properties(scan_engines PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0")
  set_tests_properties(scan_engines_second_half PROPERTIES LABELS differential TIMEOUT 900
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1")
  set_tests_properties(scan_engines scan_engines_second_half PROPERTIES COST 100)
endif()
