find_package(nlohmann_json REQUIRED)

# What the tests of the compiler, the scan and the spans are held against.
add_library(scan_oracles STATIC conformance.cpp naive_oracle.cpp simulate.cpp ../spans/span_oracle.cpp)
set_target_properties(scan_oracles PROPERTIES UNITY_BUILD ON)
target_link_libraries(scan_oracles PUBLIC vyre_test_support vyre_internals vyre::io
                                   PRIVATE nlohmann_json::nlohmann_json)
if(Hyperscan_FOUND)
  target_link_libraries(scan_oracles INTERFACE Hyperscan::hs)
  target_compile_definitions(scan_oracles INTERFACE VYRE_HAS_HYPERSCAN)
endif()

vyre_add_host_test(
  regex
  SOURCES automaton_test.cpp conformance_test.cpp program_test.cpp random_test.cpp syntax_test.cpp
          toolkit_test.cpp
  LIBRARIES scan_oracles)

if(PCRE2_FOUND)
  target_sources(regex PRIVATE priorities_test.cpp)
  target_link_libraries(regex PRIVATE PCRE2::8)
endif()
