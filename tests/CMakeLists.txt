if(NOT TARGET GTest::gtest)
    find_package(GTest REQUIRED)
endif()
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp support/${system_name}/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC gsplay_app GTest::gtest GTest::gmock)
if(WIN32)
    set(suites cli)
else()
    set(suites unit render cli window)
    find_package(rapidcheck REQUIRED)
    target_link_libraries(test_support PUBLIC rapidcheck)
endif()
target_precompile_headers(test_support PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp <gtest/gtest.h>)
set_source_files_properties(support/places.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "GSPLAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";GSPLAY_PROGRAM=\"$<TARGET_FILE:gsplay>\"")
# The tests' own code is not worth optimising, and compiles in half the time without.
target_compile_options(test_support PUBLIC -O0)

# One program for each folder; one CTest test for each GoogleTest test.
foreach(suite ${suites})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)
    keep_to_this_system(sources)
    if(sources)
        add_executable(${suite}_tests ${sources})
        target_link_libraries(${suite}_tests PRIVATE test_support GTest::gtest_main)
        target_precompile_headers(${suite}_tests REUSE_FROM test_support)
        compile_folders_as_one(${suite}_tests)
        equip_program(${suite}_tests)
        add_dependencies(${suite}_tests gsplay)
        gtest_discover_tests(${suite}_tests TEST_PREFIX ${suite}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                             PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
    endif()
endforeach()

if(WIN32)
    return()
endif()

# The sources that `export --cpp` copies, for clang-tidy. The tests build them as users do.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/standalone/src/*.cpp)
add_library(standalone OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(standalone SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(standalone PRIVATE glfw glm::glm)
target_compile_options(standalone PRIVATE -Wno-missing-field-initializers)

# Stands in for devices that we do not have, when its folder leads LD_LIBRARY_PATH.
find_library(VULKAN_LOADER vulkan REQUIRED)
add_library(mock_vulkan_loader MODULE mocks/vulkan_loader.c)
set_target_properties(mock_vulkan_loader PROPERTIES OUTPUT_NAME vulkan
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mocks)
target_include_directories(mock_vulkan_loader SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_compile_definitions(mock_vulkan_loader PRIVATE GSPLAY_REAL_LOADER="${VULKAN_LOADER}")
target_link_libraries(mock_vulkan_loader PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cli_tests mock_vulkan_loader)
add_dependencies(window_tests mock_vulkan_loader)
add_subdirectory(captured)
add_dependencies(window_tests captured_finding captured_linked)
find_package(X11 REQUIRED)
# Xlib's macros take words that GoogleTest uses.
set_source_files_properties(window/support/desk_x11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(window_tests PRIVATE X11::X11)
