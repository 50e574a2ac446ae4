file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_glsl STATIC ${sources})
target_link_libraries(gsplay_glsl PUBLIC gsplay_common shader_compilers PRIVATE PkgConfig::spirv_cross)
target_precompile_headers(gsplay_glsl PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
