find_package(nlohmann_json REQUIRED)

set(sources expected_test.cpp linear_test.cpp matcher_test.cpp strings_test.cpp)
set(libraries scan_oracles vyre::io nlohmann_json::nlohmann_json)
if(PCRE2_FOUND)
  list(APPEND sources random_test.cpp)
  list(APPEND libraries PCRE2::8)
endif()
vyre_add_backend_test(scan_matches SOURCES ${sources} BACKENDS cpu cpu32 cuda LIBRARIES ${libraries})
