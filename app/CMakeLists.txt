file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(gsplay_app STATIC ${sources} ${system_app_sources})
target_link_libraries(gsplay_app
    PUBLIC gsplay_tools
    PRIVATE CLI11::CLI11 cereal::cereal glfw PkgConfig::imgui)
target_precompile_headers(gsplay_app PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
set_source_files_properties(options/scenes.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "GSPLAY_LAST_DATA_FOLDER=\"${last_data_folder}\";GSPLAY_DATA_FROM_BIN=\"${data_from_bin}\"")
set_source_files_properties(commands/usage.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "GSPLAY_VERSION=\"${PROJECT_VERSION}\"")
include(${PROJECT_SOURCE_DIR}/cmake/imgui.cmake)
# GLFW declares its Vulkan functions only if Vulkan's header comes before its first inclusion.
set_source_files_properties(window/display.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(gsplay main.cpp)
target_link_libraries(gsplay PRIVATE gsplay_app)
equip_program(gsplay)
