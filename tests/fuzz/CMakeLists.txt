# A project of its own, for Clang 22: see docs/reliability.md. Only the code under test is compiled, with
# sanitizers. What it calls comes from the ordinary build.
cmake_minimum_required(VERSION 4.4)
project(DctsFuzz LANGUAGES CXX)

get_filename_component(root ../.. ABSOLUTE)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS "-O1 -gline-tables-only -fPIC -Wall -Wextra -Werror")
# The ordinary build's libraries need the standard library of its GCC.
string(APPEND CMAKE_CXX_FLAGS " --gcc-install-dir=${DCTS_GCC_DIRECTORY}")
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
include_directories(${root}/core)
add_compile_definitions(DCTS_VERSION="0")
find_package(Qt6 REQUIRED COMPONENTS Gui Network)
find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET exiv2 lcms2 libheif libpng libtiff-4 libjpeg
                  libjxl libopenjp2 libraw_r libwebp libwebpmux libzip zlib)
load_cache(${root}/build READ_WITH_PREFIX "" DCTS_TORCH)
include(${root}/core/engine/LibTorch.cmake)

# fuzzer(NAME SOURCES [patterns below core/] USES [folders of core/] LINKS [targets] [JSON])
function(fuzzer name)
  cmake_parse_arguments(arg JSON "" "SOURCES;USES;LINKS" ${ARGN})
  list(TRANSFORM arg_SOURCES PREPEND ${root}/core/)
  file(GLOB sources ${arg_SOURCES})
  if(arg_JSON)
    list(APPEND sources json_mutator.cpp ${root}/core/engine/formats/json.cpp)
  endif()
  add_executable(${name} ${name}.cpp fuzz.cpp ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -D_GLIBCXX_ASSERTIONS -DQT_NO_KEYWORDS
                                         -fsanitize-ignorelist=${CMAKE_SOURCE_DIR}/ignored.txt)
  # The ordinary libraries hold second copies of the sources, and the first one counts.
  target_link_options(${name} PRIVATE ${sanitizers} -fuse-ld=mold -Wl,--allow-multiple-definition,--as-needed)
  foreach(folder ${arg_USES} base)
    target_link_libraries(${name} PRIVATE ${root}/build/core/${folder}/libdcts_${folder}.a)
  endforeach()
  target_link_libraries(${name} PRIVATE Qt6::Gui Qt6::Network PkgConfig::codecs ${arg_LINKS})
endfunction()

set(files io/file.cpp io/qt_types.cpp)
fuzzer(table SOURCES io/text_table.cpp)
fuzzer(picture SOURCES io/photo_file.cpp io/codecs/*.cpp io/tags.cpp io/colour_profile.cpp io/image_file.cpp ${files})
fuzzer(checkpoint SOURCES engine/formats/*.cpp engine/tensor_file.cpp LINKS dcts_torch)
fuzzer(network JSON SOURCES engine/formats/diffusers_config.cpp engine/priors/compact_net.cpp
                            engine/priors/diffusers_unet.cpp USES engine LINKS dcts_torch)
set(recipes jobs/migration.cpp jobs/saved_recipe.cpp jobs/album/photo_json.cpp)
set(rest USES jobs engine io photo LINKS dcts_torch ${root}/build/resources/libdcts_resources.a
         opencv_dnn opencv_imgproc opencv_core cgif imagequant)
fuzzer(array SOURCES io/np?.cpp io/zip_file.cpp io/array_image.cpp jobs/measurement_archive.cpp jobs/pattern.cpp
                     ${files} ${rest})
fuzzer(project JSON SOURCES jobs/project/project.cpp jobs/project/stored_history.cpp ${recipes} ${rest})
fuzzer(notes JSON SOURCES jobs/album/batch_record.cpp jobs/evaluate/ledger.cpp jobs/sweep/axis.cpp ${recipes} ${rest})

add_executable(handover handover.cpp ${root}/core/engine/worker.cpp)
target_compile_options(handover PRIVATE -fsanitize=thread)
target_link_options(handover PRIVATE -fsanitize=thread)
