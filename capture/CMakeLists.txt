# The library that `gsplay capture` loads into a program. It needs only the C library, shows only its hooks, and
# keeps its C++ runtime to itself, since the program may bring another.
set_directory_properties(PROPERTIES LINK_OPTIONS "" COMPILE_OPTIONS "")  # No sanitizer: the program has none.
find_path(gl_folder GL/glext.h REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_capture MODULE ${sources})
set_target_properties(gsplay_capture PROPERTIES
    OUTPUT_NAME gsplay-capture LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(gsplay_capture SYSTEM PRIVATE ${gl_folder})
target_link_libraries(gsplay_capture PRIVATE cereal::cereal)
target_compile_options(gsplay_capture PRIVATE -Wall -Wextra $<$<BOOL:${GSPLAY_WERROR}>:-Werror>)
target_link_options(gsplay_capture PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic,--gc-sections,-z,defs)
compile_folders_as_one(gsplay_capture)
# Its `dlsym` ends in a jump only when optimised.
set_source_files_properties(hooks_loading.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

add_dependencies(gsplay gsplay_capture)
install(TARGETS gsplay_capture DESTINATION ${CMAKE_INSTALL_LIBDIR}/gsplay)
file(RELATIVE_PATH library_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gsplay)
set_source_files_properties(${system_folder}/captured_run.cpp TARGET_DIRECTORY gsplay_app PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "GSPLAY_LIBRARY_FROM_BIN=\"${library_from_bin}\"")
