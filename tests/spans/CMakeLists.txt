vyre_add_backend_test(
  scan_spans UNOPTIMISED
  SOURCES spans_test.cpp
  BACKENDS cpu ${vyre_lane_backends} cuda
  LIBRARIES scan_oracles
  DEFINITIONS VYRE_C_RULES="${PROJECT_SOURCE_DIR}/examples/c.rules"
  LABELS differential)

if(TARGET scan_spans AND TARGET vyre::cpu_lanes AND cpu32 IN_LIST VYRE_TEST_BACKENDS)
  vyre_add_test_kernels(scan_spans lane_instances.cpp)
  target_compile_definitions(scan_spans PRIVATE VYRE_TEST_LANE_INSTANCES)
endif()
