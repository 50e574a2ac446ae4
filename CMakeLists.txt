cmake_minimum_required(VERSION 3.22)
project(gsplay VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A geometry-shader playground that draws the same GLSL on OpenGL and Vulkan")

option(GSPLAY_TESTS "Build the tests" OFF)
option(GSPLAY_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra $<$<BOOL:${GSPLAY_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(common)
add_subdirectory(gl)
add_subdirectory(vk)
add_subdirectory(app)
if(GSPLAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
