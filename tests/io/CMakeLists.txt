find_package(nlohmann_json 3.9 REQUIRED)

file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *_test.cpp)
list(REMOVE_ITEM sources piece_ring_test.cpp read_graph_test.cpp)
vyre_add_host_test(io UNOPTIMISED SOURCES ${sources}
                   LIBRARIES vyre::io vyre::cpu_reference nlohmann_json::nlohmann_json)
target_include_directories(io PRIVATE "${PROJECT_SOURCE_DIR}/src")
vyre_add_backend_test(io_ring UNOPTIMISED SOURCES piece_ring_test.cpp BACKENDS cpu cpu32 cuda hip
                      LABELS thread)
vyre_add_host_test(io_graph SOURCES read_graph_test.cpp LIBRARIES vyre::io LABELS thread)
