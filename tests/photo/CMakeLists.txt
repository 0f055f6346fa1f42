add_library(dcts_scenes STATIC scene.cpp)
target_include_directories(dcts_scenes SYSTEM PRIVATE ${DCTS_OPENCV_INCLUDE})
target_link_libraries(dcts_scenes PUBLIC dcts_jobs PRIVATE opencv_imgproc opencv_core)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(dcts-photo-tests ${sources} ../io/main.cpp)
target_link_libraries(dcts-photo-tests PRIVATE dcts_scenes GTest::gtest)
target_compile_definitions(dcts-photo-tests PRIVATE DCTS_PHOTO_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(dcts-photo-tests PRIVATE -O0)
target_precompile_headers(dcts-photo-tests PRIVATE <gtest/gtest.h> <QImage> <filesystem>)
add_test(NAME photo COMMAND dcts-photo-tests) # one process, which loads the landmarks and the prior once
