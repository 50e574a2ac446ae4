file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gsplay_vk STATIC ${sources})
target_include_directories(gsplay_vk SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR})
# Without constructors, a create-info is filled by the names of its fields.
target_compile_definitions(gsplay_vk PUBLIC VULKAN_HPP_NO_STRUCT_CONSTRUCTORS)
# VK_KHR_portability_subset is provisional.
target_compile_definitions(gsplay_vk PUBLIC VK_ENABLE_BETA_EXTENSIONS)
target_link_libraries(gsplay_vk PUBLIC gsplay_common gsplay_glsl ${CMAKE_DL_LIBS})
target_precompile_headers(gsplay_vk PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp
                          <vulkan/vulkan_raii.hpp>)
