cmake_minimum_required(VERSION 4.4)
project(DctsStudio VERSION 0.2.0 LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "GCC 16 or later is required; ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

option(DCTS_CUDA "Build the CUDA backend" OFF)
option(DCTS_ENGINE_ONLY "Build dcts-engine alone: no Qt, OpenCV or tests" OFF)
set(DCTS_TORCH "" CACHE PATH "LibTorch's folder, such as the torch folder of PyTorch's wheel")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/dcts)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror>")
endif()

# The sources below the calling folder. A new file needs no entry anywhere.
function(dcts_sources variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp *.h)
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

function(dcts_reuse_precompiled_headers target source_target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${source_target})
  endif()
endfunction()

if(DCTS_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;86-real;89-real;90-real;100-real;120" CACHE STRING "")
  set(CMAKE_CUDA_STANDARD 20) # the latest that nvcc 13.0 supports
  set(CMAKE_CUDA_RUNTIME_LIBRARY None) # the wheel's own runtime is linked
  enable_language(CUDA)
endif()
find_package(Threads REQUIRED)
include(core/engine/LibTorch.cmake)

add_subdirectory(core/base)
add_subdirectory(core/engine)
set(DctsStudio_PRIOR ${PROJECT_SOURCE_DIR}/resources/priors/compact.safetensors CACHE INTERNAL "")
if(NOT PROJECT_IS_TOP_LEVEL) # another project takes the engine alone
  return()
endif()

add_subdirectory(app/common)
add_subdirectory(app/engine)
include(packaging/install-engine.cmake)
if(DCTS_ENGINE_ONLY)
  return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Network Widgets PrintSupport Svg Test)
find_package(GTest REQUIRED)
enable_testing()
foreach(folder resources core/photo core/io core/jobs ui app/cli app/studio
               tests/engine tests/checkpoints tests/io tests/photo tests/cli tests/ui tests/install)
  add_subdirectory(${folder})
endforeach()
include(packaging/install-programs.cmake)
