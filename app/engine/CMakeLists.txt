dcts_sources(sources)
add_executable(dcts-engine ${sources})
target_link_libraries(dcts-engine PRIVATE dcts_commands)
dcts_reuse_precompiled_headers(dcts-engine dcts_commands)
