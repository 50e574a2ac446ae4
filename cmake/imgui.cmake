# The window's type: the first of each list that is installed. Where a file is missing when gsplay runs, the
# window falls back on ImGui's own bitmap font. Windows has none of them, so there they go with the program.
set(font_folders /usr/share/fonts /usr/local/share/fonts ${CMAKE_PREFIX_PATH})
set(font_subfolders opentype/inter truetype/dejavu inter TTF dejavu-sans-fonts dejavu-sans-mono-fonts fonts)
foreach(font "TEXT;Inter-Regular.otf;Inter-Regular.ttf;DejaVuSans.ttf"
             "BOLD;Inter-SemiBold.otf;Inter-SemiBold.ttf;DejaVuSans-Bold.ttf"
             "CODE;DejaVuSansMono.ttf")
    list(POP_FRONT font role)
    find_file(GSPLAY_${role}_FONT NAMES ${font} PATHS ${font_folders} PATH_SUFFIXES ${font_subfolders}
              NO_CMAKE_FIND_ROOT_PATH DOC "The window's ${role} font")
    set(file ${GSPLAY_${role}_FONT})
    if(WIN32)
        install(FILES ${file} DESTINATION ${data_folder}/fonts)
        cmake_path(GET file FILENAME file)
        string(PREPEND file fonts/)
    endif()
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/app/window/ui/theme.cpp APPEND PROPERTY
                 COMPILE_DEFINITIONS GSPLAY_${role}_FONT="${file}")
endforeach()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/app/window/ui/theme.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/app/window/ui/theme.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
