# Every public call, which is all that hipcc has to compile to see every kernel. With no AMD card to
# run them on, they run on a CPU of the same shape. The parts' own tests cover the sanitizers.
if(NOT VYRE_SANITIZERS)
  vyre_add_backend_test(every_call UNOPTIMISED BACKENDS cpu64 hip
                        SOURCES datalog_test.cpp egraph_test.cpp graph_test.cpp induce_test.cpp scan_test.cpp)
endif()
