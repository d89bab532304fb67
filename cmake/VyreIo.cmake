# The target vyre::io, for the readers in <vyre/io/...>, if libzstd is found.

# Static where possible, like fmt and the CUDA runtime, so that a binary can be copied elsewhere.
find_path(VYRE_ZSTD_INCLUDE_DIR zstd.h)
find_library(VYRE_ZSTD_LIBRARY NAMES libzstd.a zstd)
mark_as_advanced(VYRE_ZSTD_INCLUDE_DIR VYRE_ZSTD_LIBRARY)

if(VYRE_ZSTD_INCLUDE_DIR AND VYRE_ZSTD_LIBRARY)
  find_package(Threads REQUIRED)
  add_library(vyre_io INTERFACE)
  add_library(vyre::io ALIAS vyre_io)
  target_include_directories(vyre_io SYSTEM INTERFACE "${VYRE_ZSTD_INCLUDE_DIR}")
  target_link_libraries(vyre_io INTERFACE vyre::vyre Threads::Threads "${VYRE_ZSTD_LIBRARY}")
elseif(VYRE_BUILD_CLI OR VYRE_BUILD_TESTS OR VYRE_BUILD_BENCHMARKS)
  message(FATAL_ERROR "vyre: libzstd was not found. Fix: install it (libzstd-dev on Debian).")
endif()
