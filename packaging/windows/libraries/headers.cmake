# The headers of Debian's -dev packages serve for Windows too. /usr/include itself would bring glibc's with them,
# so they are linked into a folder of their own.
set(debian_headers ${CMAKE_BINARY_DIR}/debian-headers)
file(MAKE_DIRECTORY ${debian_headers})
foreach(name assimp cereal CLI draco dtl fmt gif_lib.h GLFW glm glslang gmock gtest imgui libexif nlohmann shaderc
        spirv spirv-tools spirv_cross spng.h stb toml++ utf8 utf8.h utf8cpp vk_video vulkan)
    if(EXISTS /usr/include/${name})
        file(CREATE_LINK /usr/include/${name} ${debian_headers}/${name} SYMBOLIC)
    endif()
endforeach()
