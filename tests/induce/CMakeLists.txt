vyre_add_backend_test(induce SOURCES induce_test.cpp CUDA_SOURCES replay_test.cu
                      BACKENDS cpu ${vyre_lane_backends} cuda hip LABELS differential thread
                      CUDA_LIBRARIES test_cuda_bulk UNOPTIMISED)
