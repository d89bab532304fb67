# A sanitizer takes two copies of a static library for a breach of the one-definition rule.
if(VYRE_SANITIZERS)
  return()
endif()

# The libraries lie beside the programs, so that the two can be copied elsewhere together.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Builds SOURCE for a backend four times, and makes of each a library to link and one to load.
function(vyre_add_test_libraries program backend source)
  list(GET vyre_backend_${backend} 0 target)
  list(GET vyre_backend_${backend} 1 type)
  foreach(entry IN ITEMS default_1 default_2 hidden_1 hidden_2)
    string(REGEX MATCH "(.*)_(.*)" entry ${entry})
    set(name ${backend}_${entry})
    add_library(objects_${name} OBJECT ${source})
    set_target_properties(objects_${name} PROPERTIES CXX_VISIBILITY_PRESET ${CMAKE_MATCH_1}
                                                     CUDA_VISIBILITY_PRESET ${CMAKE_MATCH_1})
    target_compile_definitions(objects_${name} PRIVATE LIBRARY_ENTRY=${entry}
                                                       LIBRARY_NUMBER=${CMAKE_MATCH_2})
    target_compile_options(objects_${name} PRIVATE ${vyre_unoptimised})
    target_include_directories(objects_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(objects_${name} PUBLIC ${target} vyre_development)
    vyre_name_test_backends(objects_${name} ${target} ${type})
    if(NOT entry STREQUAL "default_1") # Once is enough for clang-tidy.
      set_target_properties(objects_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()

    add_library(linked_${name} SHARED)
    add_library(plugin_${name} MODULE)
    target_link_libraries(linked_${name} PRIVATE objects_${name})
    target_link_libraries(plugin_${name} PRIVATE objects_${name})
    target_link_libraries(${program} PRIVATE linked_${name})
    add_dependencies(${program} plugin_${name})
  endforeach()
endfunction()

vyre_add_backend_test(shared_libraries UNOPTIMISED SOURCES libraries_test.cpp BACKENDS cpu cuda
                      LIBRARIES ${CMAKE_DL_LIBS})
if(TARGET shared_libraries)
  vyre_add_test_libraries(shared_libraries cpu library.cpp)
endif()
if(TARGET shared_libraries_cuda)
  set(source library.cpp)
  vyre_compile_as_cuda(library source)
  vyre_add_test_libraries(shared_libraries_cuda cuda ${source})
endif()
