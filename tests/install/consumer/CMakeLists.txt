# Another project that uses the engine: installed, or fetched if DCTS_GIT names a repository.
cmake_minimum_required(VERSION 4.4)
project(Consumer LANGUAGES CXX)

if(DCTS_GIT)
  include(FetchContent)
  FetchContent_Declare(DctsStudio GIT_REPOSITORY ${DCTS_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(DctsStudio)
else()
  find_package(DctsStudio REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE dcts::engine)
target_compile_definitions(consumer PRIVATE PRIOR="${DctsStudio_PRIOR}")
