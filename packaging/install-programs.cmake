# Installs the two programs, with what a desktop and a shell want to know of them.
install(TARGETS dcts dcts-studio DESTINATION bin)
install(DIRECTORY resources/detection DESTINATION share/dcts)

install(FILES packaging/dcts-studio.desktop DESTINATION share/applications)
install(FILES resources/icons/dcts-studio.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES packaging/alt.dcts.studio.metainfo.xml DESTINATION share/metainfo)
install(FILES packaging/mime.xml DESTINATION share/mime/packages RENAME dcts-studio.xml)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/dcts-studio)
install(DIRECTORY docs DESTINATION share/doc/dcts-studio)
install(DIRECTORY resources/samples DESTINATION share/dcts PATTERN *.qrc EXCLUDE)

# The program writes these two from its own flags.
foreach(reference manual completion)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:dcts>]] --${reference}
                                OUTPUT_FILE [[${PROJECT_BINARY_DIR}/${reference}]] COMMAND_ERROR_IS_FATAL ANY)")
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/manual DESTINATION share/man/man1 RENAME dcts.1)
install(FILES ${PROJECT_BINARY_DIR}/manual DESTINATION share/man/man1 RENAME dcts-studio.1)
install(FILES ${PROJECT_BINARY_DIR}/completion DESTINATION share/bash-completion/completions RENAME dcts)
