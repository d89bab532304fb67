# Install rules and CPack. The package is relocatable, and holds the headers of every backend,
# whichever this build has. Targets that depend on the user's machine are made by vyreConfig.cmake.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

block()
  set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/vyre")
  set(targets vyre vyre_cpu_reference vyre_gpu)
  set(headers include/ runtime/include/)
  foreach(backend IN ITEMS cpu_reference gpu cuda hip)
    list(APPEND headers backends/${backend}/include/)
  endforeach()
  install(DIRECTORY ${headers} TYPE INCLUDE)
  install(DIRECTORY backends/hip/clang15 DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/vyre/backends/hip")

  set(archives vyre_cpu_scan vyre_runtime vyre_runtime_no_gpu)
  list(APPEND targets ${archives})
  set_target_properties(${archives} PROPERTIES EXCLUDE_FROM_ALL OFF)
  foreach(target IN LISTS targets)
    string(REPLACE vyre_ "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  endforeach()
  install(TARGETS ${targets} EXPORT vyreTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT vyreTargets NAMESPACE vyre:: DESTINATION "${config_dir}")

  # Not exported: vyreConfig.cmake takes the archives if they suit the user, and else their files.
  set(sources_dir "${CMAKE_INSTALL_DATADIR}/vyre/runtime")
  install(DIRECTORY runtime/ DESTINATION "${sources_dir}" FILES_MATCHING PATTERN *.hpp PATTERN *.cuh
          PATTERN *.cu PATTERN cpu EXCLUDE PATTERN include EXCLUDE)
  set(vyre_built_architectures "")
  set(vyre_built_toolkit "")
  if(TARGET vyre_cuda_scan)
    set_target_properties(vyre_cuda_scan vyre_runtime_cuda PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(TARGETS vyre_cuda_scan vyre_runtime_cuda)
    get_target_property(vyre_built_architectures vyre_cuda_scan CUDA_ARCHITECTURES)
    set(vyre_built_toolkit "${CUDAToolkit_VERSION}")
  endif()
  include(VyrePkgConfig)

  # Apart, since only a user who has the compression libraries can link it.
  if(TARGET vyre_io)
    set_target_properties(vyre_io PROPERTIES EXPORT_NAME io)
    install(TARGETS vyre_io EXPORT vyreIoTargets)
    install(EXPORT vyreIoTargets NAMESPACE vyre:: DESTINATION "${config_dir}")
  endif()
  install(FILES cmake/VyreCompression.cmake cmake/VyreKernels.cmake cmake/VyreNvcc.cmake DESTINATION "${config_dir}")

  configure_package_config_file(cmake/vyreConfig.cmake.in vyreConfig.cmake
                                INSTALL_DESTINATION "${config_dir}"
                                PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR sources_dir)
  # A program written against one release keeps working in every later one.
  write_basic_package_version_file(vyreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES "${PROJECT_BINARY_DIR}/vyreConfig.cmake" "${PROJECT_BINARY_DIR}/vyreConfigVersion.cmake"
          DESTINATION "${config_dir}")

  if(TARGET vyre_cli)
    install(TARGETS vyre_cli)
  endif()
  install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endblock()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
