add_library(dcts_ui_driver STATIC driver.cpp driver.h)
target_link_libraries(dcts_ui_driver PUBLIC dcts_ui Qt6::Network Qt6::Test)
target_precompile_headers(dcts_ui_driver PRIVATE <QtWidgets> <QTest> <filesystem> <sstream> <thread>)

file(GLOB suites CONFIGURE_DEPENDS *_test.cpp)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_executable(ui_${name} ${suite})
  set_target_properties(ui_${name} PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
  target_link_libraries(ui_${name} PRIVATE dcts_ui_driver)
  target_precompile_headers(ui_${name} REUSE_FROM dcts_ui_driver)
  add_test(NAME ui_${name} COMMAND ui_${name})
  set_tests_properties(ui_${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()
set_source_files_properties(photo_test.cpp PROPERTIES COMPILE_DEFINITIONS DCTS_RESOURCES="${PROJECT_SOURCE_DIR}/resources")
add_dependencies(ui_explore_test dcts) # it runs the commands that it copies

add_executable(learn-bench EXCLUDE_FROM_ALL learn_bench.cpp)
target_link_libraries(learn-bench PRIVATE dcts_ui_driver)
target_precompile_headers(learn-bench REUSE_FROM dcts_ui_driver)

add_executable(start-bench EXCLUDE_FROM_ALL start_bench.cpp)
target_link_libraries(start-bench PRIVATE dcts_ui_driver)
target_precompile_headers(start-bench REUSE_FROM dcts_ui_driver)
