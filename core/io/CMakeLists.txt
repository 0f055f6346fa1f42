find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET cgif exiv2 imagequant lcms2
                  libheif libpng libtiff-4 libjpeg libjxl libopenjp2 libraw_r libwebp libwebpmux zlib)

dcts_sources(sources)
add_library(dcts_io STATIC ${sources})
target_link_libraries(dcts_io PUBLIC dcts_base Qt6::Gui PRIVATE Qt6::Network PkgConfig::libzip PkgConfig::codecs)
target_precompile_headers(dcts_io PRIVATE <QImage> <QFile> <filesystem> <sstream>)
