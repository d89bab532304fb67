vyre_add_host_test(core_vocabulary UNOPTIMISED SOURCES vector_unit_test.cpp vocabulary_test.cpp
                   LIBRARIES vyre::cpu_reference)
vyre_add_backend_test(core_contract UNOPTIMISED SOURCES context_test.cpp copy_queue_test.cpp
                      launch_test.cpp memory_test.cpp LABELS thread)

# The CPU backends share their bulk primitives, so one lane count will do.
vyre_add_backend_test(core_bulk UNOPTIMISED SOURCES bulk_test.cpp CUDA_SOURCES cub_test.cu
                      BACKENDS cpu cuda hip)
vyre_add_backend_test(core_faults UNOPTIMISED SOURCES faults_test.cpp BACKENDS cpu32 cpu64)
vyre_add_backend_test(core_streams SOURCES streams_test.cu BACKENDS cuda)

add_test(NAME core_nvcc COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/nvcc_test" -P
                                "${CMAKE_CURRENT_SOURCE_DIR}/nvcc_test.cmake")

vyre_add_backend_test(core_fake_runtime SOURCES fake_runtime_test.cu BACKENDS cuda WITHOUT_GPU)
if(TARGET core_fake_runtime_cuda)
  target_include_directories(core_fake_runtime_cuda PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
endif()

if(TARGET core_contract_cuda)
  # Compiled only on request. Before 8.0 the context takes other paths, and only it does.
  add_library(core_contract_sm80 OBJECT EXCLUDE_FROM_ALL
              "$<TARGET_PROPERTY:core_contract_cuda,SOURCES>")
  set(context_sources context_test.cpp)
  vyre_compile_as_cuda(core_context context_sources)
  add_library(core_context_sm75 OBJECT EXCLUDE_FROM_ALL ${context_sources})
  set_target_properties(core_contract_sm80 PROPERTIES CUDA_ARCHITECTURES 80-real)
  set_target_properties(core_context_sm75 PROPERTIES CUDA_ARCHITECTURES 75-real)
  foreach(target IN ITEMS core_contract_sm80 core_context_sm75)
    target_link_libraries(${target} PRIVATE vyre_test_support vyre::cuda)
    vyre_name_test_backends(${target} vyre::cuda vyre::cuda_backend)
  endforeach()
endif()
