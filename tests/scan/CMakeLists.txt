vyre_add_host_test(scan_plan SOURCES plan_test.cpp)

find_package(nlohmann_json REQUIRED)
find_library(VYRE_ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
set(libraries nlohmann_json::nlohmann_json "${VYRE_ZSTD_LIBRARY}")
set(definitions "")
if(Hyperscan_FOUND)
  list(APPEND libraries Hyperscan::hs)
  list(APPEND definitions VYRE_HAS_HYPERSCAN)
endif()

vyre_add_backend_test(
  scan_engines
  SOURCES any_scanner.cpp conformance_test.cpp extremes_test.cpp random_test.cpp scanner_test.cpp
  BACKENDS cpu cpu32 cpu64 cuda
  LIBRARIES ${libraries}
  DEFINITIONS ${definitions}
  LABELS differential)
if(TARGET scan_engines_cuda)
  target_sources(scan_engines_cuda PRIVATE cuda_test.cu)
endif()
