find_package(nlohmann_json REQUIRED)

set(sources dfa_test.cpp expected_test.cpp linear_test.cpp matcher_test.cpp strings_test.cpp)
set(libraries scan_executors_host scan_oracles vyre::io nlohmann_json::nlohmann_json)
if(PCRE2_FOUND)
  list(APPEND sources ends_test.cpp prefilter_test.cpp random_test.cpp)
  list(APPEND libraries PCRE2::8)
endif()
vyre_add_backend_test(scan_matches SOURCES ${sources} BACKENDS cpu cpu32 cuda LIBRARIES ${libraries}
                      CUDA_LIBRARIES scan_executors_cuda)
