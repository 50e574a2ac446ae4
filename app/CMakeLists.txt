file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(gsplay_app STATIC ${sources})
target_link_libraries(gsplay_app
    PUBLIC gsplay_gl gsplay_vk nlohmann_json::nlohmann_json
    PRIVATE CLI11::CLI11 glfw PkgConfig::imgui)
target_precompile_headers(gsplay_app PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
set_source_files_properties(catalogue.cpp PROPERTIES
    COMPILE_DEFINITIONS GSPLAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_PRECOMPILE_HEADERS ON)

add_executable(gsplay main.cpp)
target_link_libraries(gsplay PRIVATE gsplay_app)
