vyre_add_backend_test(
  scan_spans UNOPTIMISED
  SOURCES spans_test.cpp
  BACKENDS cpu ${vyre_lane_backends} cuda
  LIBRARIES scan_executors_host scan_oracles
  CUDA_LIBRARIES scan_executors_cuda
  DEFINITIONS VYRE_C_RULES="${PROJECT_SOURCE_DIR}/examples/c.rules"
  LABELS differential)
