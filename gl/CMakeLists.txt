file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_gl STATIC ${sources} ${system_gl_sources})
target_link_libraries(gsplay_gl PUBLIC gsplay_common glad PRIVATE ${context_library})
target_precompile_headers(gsplay_gl PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
