# Gives the target dcts::engine, and the bundled prior's path as DctsStudio_PRIOR.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/DctsStudioTargets.cmake)
get_filename_component(DctsStudio_PRIOR ${CMAKE_CURRENT_LIST_DIR}/../../../share/dcts/priors/compact.safetensors ABSOLUTE)
