# Makes the target vyre::compression if zlib, liblzma, libbz2 and libzstd are all found, and lists
# the others in vyre_missing_packages. The installed package reads this file too.

function(vyre_find_compression)
  set(headers zlib.h lzma.h bzlib.h zstd.h)
  set(names z lzma bz2 zstd)
  set(packages zlib1g-dev liblzma-dev libbz2-dev libzstd-dev)
  set(missing "")
  set(folders "")
  set(libraries "")
  # A program takes the archives, so that it can be copied elsewhere. A shared library cannot: they
  # are seldom position-independent.
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  foreach(header name package IN ZIP_LISTS headers names packages)
    string(TOUPPER VYRE_${name} prefix)
    find_path(${prefix}_INCLUDE_DIR ${header})
    find_library(${prefix}_LIBRARY NAMES lib${name}.a ${name})
    find_library(${prefix}_SHARED_LIBRARY ${name})
    mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY ${prefix}_SHARED_LIBRARY)
    if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
      list(APPEND missing ${package})
    elseif(${prefix}_SHARED_LIBRARY)
      list(APPEND libraries "$<IF:${is_program},${${prefix}_LIBRARY},${${prefix}_SHARED_LIBRARY}>")
    else()
      list(APPEND libraries "${${prefix}_LIBRARY}")
    endif()
    list(APPEND folders "${${prefix}_INCLUDE_DIR}")
  endforeach()

  set(vyre_missing_packages "${missing}" PARENT_SCOPE)
  if(NOT missing AND NOT TARGET vyre::compression)
    add_library(vyre::compression INTERFACE IMPORTED)
    target_include_directories(vyre::compression INTERFACE ${folders})
    target_link_libraries(vyre::compression INTERFACE ${libraries})
  endif()
endfunction()

vyre_find_compression()
