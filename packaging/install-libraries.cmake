# Runs at install time. Installs `libraries`, and those of their dependencies that are in `source_directories`.
list(REMOVE_ITEM libraries "")
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${libraries} RESOLVED_DEPENDENCIES_VAR dependencies
     UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX conflicts) # the driver is unresolved
foreach(name ${conflicts_FILENAMES})
  list(APPEND dependencies ${conflicts_${name}})
endforeach()
foreach(dependency ${dependencies})
  file(REAL_PATH ${dependency} real_path)
  foreach(directory ${source_directories})
    cmake_path(IS_PREFIX directory ${real_path} is_inside)
    if(is_inside)
      list(APPEND libraries ${dependency})
    endif()
  endforeach()
endforeach()
file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/dcts FOLLOW_SYMLINK_CHAIN)
