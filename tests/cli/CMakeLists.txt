include(GoogleTest)

dcts_sources(sources)
add_executable(dcts-cli-tests ${sources})
add_dependencies(dcts-cli-tests dcts)
target_link_libraries(dcts-cli-tests PRIVATE dcts_io dcts_file_testing Qt6::Network GTest::gtest_main)
target_compile_definitions(dcts-cli-tests PRIVATE DCTS_PROGRAM="$<TARGET_FILE:dcts>"
                                                  DCTS_RESOURCES="${PROJECT_SOURCE_DIR}/resources")
target_compile_options(dcts-cli-tests PRIVATE -O0)
gtest_discover_tests(dcts-cli-tests TEST_PREFIX cli. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
