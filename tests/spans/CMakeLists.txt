find_package(nlohmann_json REQUIRED)
set(definitions VYRE_C_RULES="${PROJECT_SOURCE_DIR}/examples/c.rules")
if(VYRE_SANITIZERS)
  list(APPEND definitions VYRE_TEST_SANITIZED)
endif()

vyre_add_backend_test(
  scan_spans
  SOURCES spans_test.cpp
  BACKENDS cpu cpu32 cuda
  LIBRARIES nlohmann_json::nlohmann_json vyre::io
  DEFINITIONS ${definitions}
  LABELS differential)

# Optimising any further would cost more time than it saves.
if(TARGET scan_spans)
  target_compile_options(scan_spans PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
