file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_common STATIC ${sources} ${system_common_sources})
target_link_libraries(gsplay_common
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json PkgConfig::stb
            PkgConfig::pictures PkgConfig::assimp)
target_include_directories(gsplay_common SYSTEM PRIVATE ${utfcpp_folder})
target_precompile_headers(gsplay_common PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
