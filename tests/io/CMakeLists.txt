include(GoogleTest)

dcts_sources(sources)
add_executable(dcts-io-tests ${sources})
target_link_libraries(dcts-io-tests PRIVATE dcts_jobs dcts_file_testing Qt6::Network GTest::gtest exiv2)
target_compile_options(dcts-io-tests PRIVATE -O0)
target_precompile_headers(dcts-io-tests PRIVATE <gtest/gtest.h> <QImage> <QTcpServer> <filesystem>)
gtest_discover_tests(dcts-io-tests TEST_PREFIX io. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

# What the command line's tests share with these.
add_library(dcts_file_testing INTERFACE)
target_include_directories(dcts_file_testing INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(dcts_file_testing INTERFACE DCTS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
