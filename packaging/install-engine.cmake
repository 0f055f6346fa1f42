# Installs the engine, LibTorch and the prior, for find_package(DctsStudio). Directories are fixed below the
# prefix, so that the tree can be moved.
include(CMakePackageConfigHelpers)

foreach(part base engine torch)
  set_target_properties(dcts_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
install(TARGETS dcts_base dcts_engine dcts_torch EXPORT engine ARCHIVE DESTINATION lib/dcts
        INCLUDES DESTINATION include/dcts)
install(DIRECTORY core/base DESTINATION include/dcts FILES_MATCHING PATTERN *.h)
install(FILES core/engine/engine.h core/engine/worker.h core/engine/training.h core/engine/tasks.h
              core/engine/parameter.h DESTINATION include/dcts/engine)
install(DIRECTORY resources/priors DESTINATION share/dcts)
if(DCTS_CUDA OR DCTS_ENGINE_ONLY)
  install(TARGETS dcts-engine DESTINATION bin)
endif()

install(EXPORT engine NAMESPACE dcts:: DESTINATION lib/cmake/DctsStudio FILE DctsStudioTargets.cmake)
write_basic_package_version_file(DctsStudioConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES packaging/DctsStudioConfig.cmake ${PROJECT_BINARY_DIR}/DctsStudioConfigVersion.cmake
        DESTINATION lib/cmake/DctsStudio)

# The compiler's C++ runtime, which is newer than Debian's.
foreach(name libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name} OUTPUT_VARIABLE library
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${library} library)
  install(FILES ${library} DESTINATION lib/dcts RENAME ${name})
endforeach()

# LibTorch, and the libraries of its distribution that it loads. Each library searches its own directory.
file(REAL_PATH ${DCTS_TORCH} torch_directory)
cmake_path(GET torch_directory PARENT_PATH wheels)
if(DCTS_CUDA) # these are loaded with dlopen
  file(GLOB dlopened_libraries ${wheels}/nvidia/*/lib/lib*.so.* ${DCTS_TORCH}/lib/libtorch_nvshmem.so
       ${DCTS_TORCH}/lib/libtorch_cuda_linalg.so ${DCTS_TORCH}/lib/libcaffe2_nvrtc.so)
endif()
install(CODE "set(libraries [[${torch_libraries};${dlopened_libraries}]])
              set(source_directories [[${torch_directory};${wheels}/nvidia]])")
install(SCRIPT packaging/install-libraries.cmake)

install(FILES LICENSE packaging/copyright DESTINATION share/doc/dcts-studio)
# install-free-libtorch collects its packages' licences. A wheel has its own in .dist-info, except cuSPARSELt.
install(DIRECTORY ${DCTS_TORCH}/licences DESTINATION share/doc/dcts-studio OPTIONAL)
file(GLOB records ${wheels}/torch-*.dist-info ${wheels}/nvidia_*.dist-info ${wheels}/nvidia/cusparselt)
foreach(record ${records})
  cmake_path(GET record STEM LAST_ONLY wheel)
  file(GLOB_RECURSE licences ${record}/[Ll][Ii][Cc]* ${record}/NOTICE)
  install(FILES ${licences} DESTINATION share/doc/dcts-studio/licences/${wheel})
endforeach()
