if(GSPLAY_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(GSPLAY_SANITIZE)
    add_compile_options(-fsanitize=${GSPLAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
    # The libraries that we link were built without type information for some of their classes.
    add_compile_options(-fno-sanitize=vptr)
    add_compile_definitions(GSPLAY_SANITIZED _GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${GSPLAY_SANITIZE} -rdynamic)
    add_library(sanitized_drivers INTERFACE)
    target_sources(sanitized_drivers INTERFACE
        $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${PROJECT_SOURCE_DIR}/tests/sanitizers/drivers.cpp>)
    link_libraries(sanitized_drivers)
endif()
