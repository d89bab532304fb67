if(NOT TARGET vyre::mpi OR NOT MPIEXEC_EXECUTABLE)
  return()
endif()

# Open MPI's settings, which others ignore: any user, more ranks than cores, and loopback only. It
# leaks, so LeakSanitizer is off.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
    ASAN_OPTIONS=detect_leaks=0)
set(vyre_mpi_environment ${environment} PARENT_SCOPE)

# Each test runs on the first 1, 2, 3 and 4 of these.
set(vyre_test_launcher "${CMAKE_COMMAND}" -E env ${environment} "${MPIEXEC_EXECUTABLE}"
                       ${MPIEXEC_NUMPROC_FLAG} 4)

vyre_add_host_test(mpi_peers UNOPTIMISED SOURCES world.cpp peers_test.cpp LIBRARIES vyre::mpi LABELS mpi)
vyre_add_backend_test(
  mpi_scan UNOPTIMISED
  SOURCES world.cpp range_test.cpp
  BACKENDS cpu cuda
  LIBRARIES vyre::mpi scan_oracles
  CUDA_LIBRARIES vyre_precompiled_cuda
  LABELS mpi)
vyre_add_backend_test(
  mpi_graph UNOPTIMISED
  SOURCES world.cpp partition_test.cpp score_test.cpp
  BACKENDS cpu cpu64 cuda hip
  LIBRARIES vyre::mpi
  CUDA_LIBRARIES vyre_precompiled_cuda_bulk
  LABELS mpi)
