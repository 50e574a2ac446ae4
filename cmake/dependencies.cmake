find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
find_package(glfw3 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET spng zlib libgif libexif)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

# Headers only: the loader is opened at run time, so that a machine without one still starts.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_raii.hpp REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/glad.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/shader_compilers.cmake)
