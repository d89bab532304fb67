vyre_add_backend_test(runtime UNOPTIMISED SOURCES any_backend_test.cpp parts_test.cpp
                      BACKENDS cpu cpu32 cuda LIBRARIES vyre::runtime)
