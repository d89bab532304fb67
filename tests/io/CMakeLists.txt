vyre_add_host_test(io SOURCES read_file_test.cpp rule_list_test.cpp LIBRARIES vyre::io)
