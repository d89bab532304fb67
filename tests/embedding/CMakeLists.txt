vyre_add_backend_test(embedding SOURCES embedding_test.cpp CUDA_SOURCES cuda_test.cu BACKENDS cpu cuda
                      CUDA_LIBRARIES test_cuda_bulk
                      LABELS thread UNOPTIMISED)
if(TARGET embedding_cuda)
  target_link_options(embedding_cuda PRIVATE
                      LINKER:--wrap=cudaMalloc,--wrap=cudaMallocAsync,--wrap=cudaMallocFromPoolAsync)
endif()
if(VYRE_SANITIZERS MATCHES thread) # The other tests would take minutes there.
  set_tests_properties(embedding PROPERTIES ENVIRONMENT GTEST_FILTER=*HostThreads*)
endif()
