if(NOT TARGET vyre::mpi OR NOT MPIEXEC_EXECUTABLE)
  return()
endif()

file(STRINGS loopback.env environment REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS loopback.env)
list(APPEND environment ASAN_OPTIONS=detect_leaks=0) # Open MPI leaks.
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
  LABELS mpi)
vyre_add_backend_test(
  mpi_graph UNOPTIMISED
  SOURCES world.cpp partition_test.cpp score_test.cpp
  BACKENDS cpu cpu64 cuda hip
  LIBRARIES vyre::mpi
  CUDA_LIBRARIES test_cuda_bulk
  LABELS mpi)
