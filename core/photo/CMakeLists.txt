# Debian's CMake package for OpenCV comes only with all of its modules.
find_path(DCTS_OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)

dcts_sources(sources)
add_library(dcts_photo STATIC ${sources})
target_include_directories(dcts_photo SYSTEM PRIVATE ${DCTS_OPENCV_INCLUDE})
# OpenCV loads the system's BLAS, which overrides LibTorch's faster one if it is loaded first: link dcts_engine before this.
target_link_libraries(dcts_photo PUBLIC dcts_base PRIVATE opencv_dnn opencv_imgproc opencv_core)
target_compile_options(dcts_photo PRIVATE -O3 -fno-math-errno) # vectorizes the loops over pixels
target_precompile_headers(dcts_photo PRIVATE <opencv2/imgproc.hpp> <algorithm> <sstream> <stop_token>)
