# The sample portraits are compiled in.
qt_add_resources(portraits samples/samples.qrc)
add_library(dcts_resources STATIC ${portraits})

# What base/bundled.h finds, in the build folder as in an installed tree.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/dcts)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/priors ${PROJECT_BINARY_DIR}/share/dcts/priors SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/detection ${PROJECT_BINARY_DIR}/share/dcts/detection SYMBOLIC)
