vyre_add_backend_test(egraph SOURCES close_test.cpp extract_test.cpp pairs_test.cpp view_test.cpp
                      dag_test.cpp saturate_test.cpp BACKENDS cpu ${vyre_lane_backends} cuda hip
                      CUDA_LIBRARIES test_cuda_bulk LABELS differential thread UNOPTIMISED)
vyre_add_backend_test(egraph_rules SOURCES analysis_test.cpp constant_test.cpp ruleset_test.cpp
                      BACKENDS cpu ${vyre_lane_backends} cuda hip LIBRARIES vyre::io
                      CUDA_LIBRARIES test_cuda_bulk LABELS differential thread UNOPTIMISED)
