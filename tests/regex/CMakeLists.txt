find_package(nlohmann_json REQUIRED)

vyre_add_host_test(
  regex
  SOURCES automaton_test.cpp conformance_test.cpp program_test.cpp random_test.cpp syntax_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json vyre::io)
if(Hyperscan_FOUND)
  target_link_libraries(regex PRIVATE Hyperscan::hs)
  target_compile_definitions(regex PRIVATE VYRE_HAS_HYPERSCAN)
endif()
