vyre_add_backend_test(include_graph SOURCES include_graph_test.cpp BACKENDS cpu cuda
                      CUDA_LIBRARIES test_cuda_bulk
                      DEFINITIONS VYRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" UNOPTIMISED)
