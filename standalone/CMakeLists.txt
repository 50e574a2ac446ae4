cmake_minimum_required(VERSION 3.22)
project(port LANGUAGES CXX)

find_package(Vulkan REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)

add_executable(port src/scene.cpp src/main.cpp src/copies.cpp src/device.cpp src/frame.cpp src/memory.cpp src/pipeline.cpp
                    src/png.cpp src/renderer.cpp src/swapchain.cpp)
target_compile_features(port PRIVATE cxx_std_20)
target_link_libraries(port PRIVATE Vulkan::Vulkan glfw glm::glm)
# The program reads its files from its own folder. The empty expression keeps a subfolder such as Debug/ out of it.
set_target_properties(port PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}$<0:>")

function(add_data file)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/${file}" COPYONLY)
endfunction()

# With glslc, a shader is compiled whenever you edit it. Without, the SPIR-V beside it serves.
function(add_shader file)
    if(NOT Vulkan_GLSLC_EXECUTABLE)
        add_data("${file}.spv")
        return()
    endif()
    set(spirv "${PROJECT_BINARY_DIR}/${file}.spv")
    get_filename_component(folder "${spirv}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(
        OUTPUT "${spirv}"
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -MD -o "${spirv}" "${PROJECT_SOURCE_DIR}/${file}"
        DEPENDS "${PROJECT_SOURCE_DIR}/${file}"
        DEPFILE "${spirv}.d"
        VERBATIM)
    target_sources(port PRIVATE "${spirv}")
endfunction()

