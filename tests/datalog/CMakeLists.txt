# One program for every backend: the runtime has the kernels of the CPU and of CUDA.
set(lanes 1)
set(libraries vyre::runtime vyre::io)
foreach(backend IN LISTS vyre_lane_backends)
  if(backend IN_LIST VYRE_TEST_BACKENDS AND TARGET vyre::cpu_lanes)
    string(REPLACE cpu "" lanes ${backend})
    list(APPEND libraries vyre::cpu_lanes)
  endif()
endforeach()

vyre_add_host_test(datalog UNOPTIMISED LIBRARIES ${libraries} LABELS differential thread
                   SOURCES engines.cpp evaluate_test.cpp language_test.cpp random_test.cpp read_test.cpp)
vyre_add_test_kernels(datalog on_lanes.cpp naive.cpp random_programs.cpp)
target_compile_definitions(datalog_kernels PRIVATE VYRE_TEST_LANES=${lanes})
set_target_properties(datalog_kernels PROPERTIES UNITY_BUILD ON)
set_tests_properties(datalog PROPERTIES ENVIRONMENT "GTEST_FILTER=-*/cuda")

if(TARGET vyre::cuda AND cuda IN_LIST VYRE_TEST_BACKENDS)
  add_test(NAME datalog_cuda COMMAND datalog --gtest_filter=*/cuda)
  set_tests_properties(datalog_cuda PROPERTIES LABELS "differential;gpu" SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
