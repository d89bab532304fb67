# The build's choice of toolkit and architectures, with stand-ins for nvcc and nvidia-smi.
# Usage: cmake -DFOLDER=scratch -P nvcc_test.cmake
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/VyreNvcc.cmake")
set(ENV{PATH} "${FOLDER}")

function(write_program name output)
  file(WRITE "${FOLDER}/${name}" "#!/bin/sh\nprintf '${output}'\n")
  file(CHMOD "${FOLDER}/${name}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

function(expect_complaint release pattern)
  write_program(nvcc "Cuda compilation tools, release ${release}, V${release}.1\n")
  vyre_check_nvcc(complaint "${FOLDER}/nvcc")
  if(NOT complaint MATCHES "${pattern}")
    message(SEND_ERROR "nvcc ${release} gave '${complaint}'")
  endif()
endfunction()

expect_complaint(12.2 "needs CUDA 12.4 or later.* is 12.2. Fix")
expect_complaint(12.4 "^$")
expect_complaint(12.10 "^$")

function(expect_architectures gpus expected)
  write_program(nvcc "sm_70\nsm_75\nsm_80\nsm_86\nsm_90\n")
  write_program(nvidia-smi "${gpus}")
  if(gpus STREQUAL "")
    file(REMOVE "${FOLDER}/nvidia-smi")
  endif()
  vyre_default_architectures(chosen "${FOLDER}/nvcc")
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "'${gpus}' gave '${chosen}', not '${expected}'")
  endif()
endfunction()

expect_architectures("" "80-real;90")
expect_architectures("NVIDIA-SMI has failed (no driver).\n" "80-real;90")
expect_architectures("9.0\n9.0\n" "90")
expect_architectures("7.0\n7.5\n8.6\n" "75;86")
expect_architectures("12.0\n" "80-real;90") # Newer than the toolkit.

# Calls NAME with a variable for its result and the other arguments, in which a comma makes a list.
function(expect_result expected name first second)
  string(REPLACE "," ";" first "${first}")
  string(REPLACE "," ";" second "${second}")
  cmake_language(CALL ${name} result "${first}" "${second}")
  if(NOT result STREQUAL expected)
    message(SEND_ERROR "${name}('${first}', '${second}') gave '${result}', not '${expected}'")
  endif()
endfunction()

expect_result("80-real;90" vyre_usable_architectures 52,80-real 90,90)
expect_result(native vyre_usable_architectures 75 native)
expect_result(75 vyre_usable_architectures 52 OFF)

expect_result(ON vyre_code_serves 80-real,90 80,86,90)
expect_result(ON vyre_code_serves 80-real 89-real)
expect_result(OFF vyre_code_serves 80-real 80) # Nothing for later GPUs.
expect_result(OFF vyre_code_serves 80-real,120 80)
expect_result(OFF vyre_code_serves 86 80)
expect_result(OFF vyre_code_serves 80-real,90 75)
expect_result(OFF vyre_code_serves 90 100)
expect_result(OFF vyre_code_serves 90 native)
expect_result(OFF vyre_code_serves "" 90)

expect_result(ON vyre_toolkit_links 12.10.1 12.4.131)
expect_result(OFF vyre_toolkit_links 12.4.131 12.6.20)
expect_result(OFF vyre_toolkit_links 13.0.88 12.6.20)
expect_result(OFF vyre_toolkit_links 13.0.88 "")
