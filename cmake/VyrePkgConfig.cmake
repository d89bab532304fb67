# Installs the pkg-config files. Their paths start from their own folder, so the package can be moved.

set(vyre_pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")

function(vyre_install_pc pc_name pc_description pc_requires pc_libs pc_variables)
  file(RELATIVE_PATH pc_includedir "${vyre_pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/vyre.pc.in ${pc_name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${pc_name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

block()
  # nvcc refuses -pthread.
  vyre_install_pc(vyre "${PROJECT_DESCRIPTION}: the algorithms and the CPU backend" ""
                  "-lvyre_cpu_scan -lvyre -lpthread" "")
  if(TARGET vyre_io)
    # By its path, since pkg-config keeps only the last -lvyre, which follows these.
    vyre_install_pc(vyre-io "The readers and writers of vyre" vyre
                    "\${libdir}/libvyre.a -lz -llzma -lbz2 -lzstd" "")
  endif()

  # A user whom the archive does not suit compiles its files instead.
  file(RELATIVE_PATH sources "${vyre_pc_dir}" "${CMAKE_INSTALL_FULL_DATADIR}/vyre/runtime")
  set(variables "sourcedir=\${pcfiledir}/${sources}\n")
  if(TARGET vyre_cuda_scan)
    list(JOIN vyre_built_architectures " " architectures)
    vyre_install_pc(vyre-cuda "The CUDA backend of vyre, for nvcc" vyre "-lvyre_cuda_scan -ldl"
                    "${variables}architectures=${architectures}\ntoolkit=${vyre_built_toolkit}\n")
    vyre_install_pc(vyre-runtime "Backends of vyre that are chosen at run time" vyre
                    "-lvyre_runtime -lvyre_runtime_cuda -lvyre_cuda_scan -L\${cudalibdir} -lcudart_static -lrt -ldl"
                    "cudalibdir=${CUDAToolkit_LIBRARY_DIR}\n")
  else()
    vyre_install_pc(vyre-cuda "The CUDA backend of vyre, for nvcc" vyre -ldl "${variables}")
    vyre_install_pc(vyre-runtime "Backends of vyre that are chosen at run time" vyre
                    "-lvyre_runtime -lvyre_runtime_no_gpu" "")
  endif()
endblock()
