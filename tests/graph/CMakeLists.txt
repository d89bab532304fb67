vyre_add_host_test(graph_path_query SOURCES path_query_test.cpp UNOPTIMISED)
vyre_add_backend_test(graph_traversal SOURCES step_test.cpp search_test.cpp path_search_test.cpp
                      CUDA_SOURCES replay_test.cu LABELS differential thread UNOPTIMISED)
vyre_add_differential_test(graph_build SOURCES resident_test.cpp facts_test.cpp resident_plan_test.cpp
                           BACKENDS ${vyre_lane_backends} cuda hip UNOPTIMISED)
