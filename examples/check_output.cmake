# Runs the list COMMAND and compares what it prints with the file EXPECTED.

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE printed
                ERROR_VARIABLE complaint)
file(READ "${EXPECTED}" expected)

if(complaint MATCHES "no device was found" AND NOT "$ENV{VYRE_REQUIRE_GPU}" STREQUAL "1")
  message("Skipped: ${complaint}")
elseif(NOT status EQUAL 0 OR NOT printed STREQUAL expected)
  message(FATAL_ERROR "Exit status ${status}, after printing:\n${printed}${complaint}"
                      "Expected:\n${expected}")
endif()
