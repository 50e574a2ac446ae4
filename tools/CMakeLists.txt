file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_tools STATIC ${sources})
target_link_libraries(gsplay_tools PUBLIC gsplay_gl gsplay_vk nlohmann_json::nlohmann_json PRIVATE PkgConfig::pictures)
target_precompile_headers(gsplay_tools PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
