set(sources spans_test.cpp)
set(libraries scan_executors_host scan_oracles)
if(PCRE2_FOUND)
  list(APPEND sources lazy_tokens_test.cpp)
  list(APPEND libraries PCRE2::8)
endif()
vyre_add_backend_test(
  scan_spans UNOPTIMISED
  SOURCES ${sources}
  BACKENDS cpu ${vyre_lane_backends} cuda
  LIBRARIES ${libraries}
  CUDA_LIBRARIES scan_executors_cuda
  DEFINITIONS VYRE_C_RULES="${PROJECT_SOURCE_DIR}/examples/c.rules"
  LABELS differential)
