# The licences of all that is linked into gsplay.exe or lies beside it, as Debian gives them.
if(GSPLAY_WINDOWS_LIBRARIES)
    foreach(package
            fonts-dejavu-core fonts-inter gcc-mingw-w64-base glslang-dev libassimp-dev libcereal-dev libcli11-dev
            libdraco-dev libdtl-dev libexif-dev libfmt-dev libgif-dev libglfw3-dev libglm-dev libimgui-dev libshaderc-dev
            libspirv-cross-c-shared-dev libspng-dev libstb-dev libtomlplusplus-dev libutfcpp-dev libvulkan-dev
            libz-mingw-w64-dev mingw-w64-common nlohmann-json3-dev python3-glad spirv-headers spirv-tools)
        string(REGEX REPLACE "^lib|-dev$" "" name ${package})
        file(REAL_PATH /usr/share/doc/${package}/copyright copyright)
        install(FILES ${copyright} DESTINATION licences RENAME ${name}.txt)
    endforeach()
    foreach(text Apache-2.0 BSD CC0-1.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3)
        install(FILES /usr/share/common-licenses/${text} DESTINATION licences/common-licenses RENAME ${text}.txt)
    endforeach()
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/licences.txt DESTINATION licences RENAME README.txt)
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME gsplay-${PROJECT_VERSION}-windows)
include(CPack)
