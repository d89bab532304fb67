# The package's extension module. A build tree has the whole package in python/, for PYTHONPATH.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(vyre_python NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(vyre_python PRIVATE vyre::io vyre::runtime vyre_development)
target_compile_definitions(vyre_python PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
# Other libraries in the process have their own copies of CUDA's runtime.
target_link_options(vyre_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(
  vyre_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY vyre CUDA_RUNTIME_LIBRARY Static
                         UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/vyre")
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" vyre/*.py*)
foreach(file IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${file}" "${CMAKE_CURRENT_BINARY_DIR}/${file}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS vyre_python LIBRARY DESTINATION vyre)
endif()
