# The parts of each library that gsplay links, for Windows, from Debian's sources in ${SOURCES}. A library's own
# build serves where it can be kept to those parts. The archives go into lib/.
cmake_minimum_required(VERSION 3.22)
project(libraries LANGUAGES C CXX)

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -w")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG -w")
set(CMAKE_CXX_STANDARD 17)
set(made ${PROJECT_BINARY_DIR}/made)
include(headers.cmake)

# usage: library(NAME FOLDER PATTERN... [WITHOUT REGEX])
function(library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 "" "" WITHOUT "")
    list(TRANSFORM _UNPARSED_ARGUMENTS PREPEND ${SOURCES}/${folder}/)
    file(GLOB sources RELATIVE ${SOURCES} ${_UNPARSED_ARGUMENTS})
    if(_WITHOUT)
        list(FILTER sources EXCLUDE REGEX ${_WITHOUT})
    endif()
    list(TRANSFORM sources PREPEND ${SOURCES}/)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PRIVATE ${SOURCES}/${folder})
    target_include_directories(${name} SYSTEM PRIVATE ${debian_headers})
endfunction()

function(library_of_text name file text)
    file(CONFIGURE OUTPUT ${made}/${file} CONTENT "${text}")
    add_library(${name} STATIC ${made}/${file})
    target_include_directories(${name} SYSTEM PRIVATE ${debian_headers})
endfunction()

function(as_one_file name)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

library(fmt fmtlib src/format.cc)
library_of_text(tomlplusplus toml.cpp "#define TOML_HEADER_ONLY 0\n#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
library_of_text(stb stb.c "#define STB_IMAGE_IMPLEMENTATION\n#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb/stb_image_write.h>\n")

library(spng libspng spng/spng.c)
target_compile_definitions(spng PRIVATE SPNG_STATIC)
library(gif giflib dgif_lib.c gif_err.c gifalloc.c openbsd-reallocarray.c)
library(exif libexif libexif/*.c libexif/*/*.c)
file(CONFIGURE OUTPUT ${made}/exif/config.h CONTENT "#define GETTEXT_PACKAGE \"libexif\"\n")
target_include_directories(exif PRIVATE ${made}/exif)

library(imgui imgui imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp)
as_one_file(imgui)

set(GLFW_BUILD_DOCS OFF)
set(GLFW_BUILD_EXAMPLES OFF)
set(GLFW_BUILD_TESTS OFF)
add_subdirectory(${SOURCES}/glfw3 glfw EXCLUDE_FROM_ALL)

library(gtest googletest googletest/src/gtest-all.cc googlemock/src/gmock-all.cc)
target_include_directories(gtest PRIVATE ${SOURCES}/googletest/googletest ${SOURCES}/googletest/googlemock)
target_compile_options(gtest PRIVATE -O0)
library(gtest_main googletest googletest/src/gtest_main.cc)

# Assimp with the glTF importers alone, and no post-processing.
library(assimp assimp code/AssetLib/glTF*/*.cpp code/CApi/CInterface*.cpp code/Common/*.cpp code/Material/*.cpp
        code/PostProcessing/ArmaturePopulate.cpp code/PostProcessing/ProcessHelper.cpp
        code/PostProcessing/ValidateDataStructure.cpp
        WITHOUT "Exporter|Zip|Compression|Subdivision|StandardShapes|Bitmap|TargetAnimation")
file(READ ${SOURCES}/assimp/code/Common/ImporterRegistry.cpp importers)
file(READ ${SOURCES}/assimp/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" left_out "${importers} ${steps}")
list(FILTER left_out EXCLUDE REGEX "GLTF|VALIDATEDS|ARMATURE")
target_compile_definitions(assimp PRIVATE ${left_out} ASSIMP_BUILD_NO_EXPORT ASSIMP_ENABLE_DRACO
                           RAPIDJSON_HAS_STDSTRING=1 RAPIDJSON_NOMEMBERITERATORCLASS)
foreach(part GIT_COMMIT_HASH ASSIMP_VERSION_MAJOR ASSIMP_VERSION_MINOR ASSIMP_VERSION_PATCH ASSIMP_PACKAGE_VERSION)
    set(${part} 0)
endforeach()
configure_file(${SOURCES}/assimp/revision.h.in ${made}/assimp/revision.h)
target_include_directories(assimp PRIVATE ${made}/assimp ${SOURCES}/assimp/code
                           ${SOURCES}/assimp/contrib/rapidjson/include ${SOURCES}/assimp/contrib/pugixml/src)
as_one_file(assimp)
# The names of these clash with each other's, or with the macros of windows.h.
file(GLOB apart ${SOURCES}/assimp/code/AssetLib/glTF*/*Importer.cpp ${SOURCES}/assimp/code/Common/Default*.cpp)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Draco's decoder, for compressed glTF.
file(STRINGS /usr/include/draco/draco_features.h features REGEX "^#define")
list(FILTER features EXCLUDE REGEX "TRANSCODER|PLUGIN")
list(JOIN features "\n" features)
file(CONFIGURE OUTPUT ${made}/draco/draco/draco_features.h CONTENT "${features}\n")
library(draco draco/src draco/attributes/*.cc draco/compression/*.cc draco/compression/*/*.cc
        draco/compression/point_cloud/algorithms/*.cc draco/core/*.cc
        draco/mesh/*.cc draco/metadata/*.cc draco/point_cloud/*.cc
        WITHOUT "_test|encod|stripifier|cleanup|splitter|mesh_utils|equivalent|builder|structural|property|features")
target_include_directories(draco PRIVATE ${made}/draco)
target_include_directories(assimp PRIVATE ${made}/draco)
as_one_file(draco)

library(spirv-cross spirv-cross spirv_cfg.cpp spirv_cross.cpp spirv_cross_c.cpp spirv_cross_parsed_ir.cpp
        spirv_glsl.cpp spirv_parser.cpp)
target_compile_definitions(spirv-cross PRIVATE SPIRV_CROSS_C_API_GLSL=1)
as_one_file(spirv-cross)

set(ENABLE_OPT OFF)
set(ENABLE_CTEST OFF)
set(ENABLE_GLSLANG_BINARIES OFF)
set(BUILD_EXTERNAL OFF)
add_subdirectory(${SOURCES}/glslang glslang EXCLUDE_FROM_ALL)
library(glslang-limits glslang StandAlone/ResourceLimits.cpp)

set(SPIRV-Headers_SOURCE_DIR ${made}/spirv-headers)
file(MAKE_DIRECTORY ${SPIRV-Headers_SOURCE_DIR}/include)
file(CREATE_LINK /usr/include/spirv ${SPIRV-Headers_SOURCE_DIR}/include/spirv SYMBOLIC)
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_SKIP_TESTS ON)
set(SPIRV_WERROR OFF)
set(SKIP_SPIRV_TOOLS_INSTALL ON)
add_subdirectory(${SOURCES}/spirv-tools spirv-tools EXCLUDE_FROM_ALL)
target_precompile_headers(SPIRV-Tools-static PRIVATE ${SOURCES}/spirv-tools/source/val/validation_state.h)
# Of the optimiser, only what the linker calls.
set(linker_needs basic_block build_module cfg compact_ids_pass const_folding_rules constants debug_info_manager
    decoration_manager def_use_manager dominator_analysis dominator_tree feature_manager fold folding_rules function
    instruction instruction_list ir_context ir_loader loop_descriptor module pass pass_manager remove_duplicates_pass
    remove_unused_interface_variables_pass scalar_analysis scalar_analysis_simplification struct_cfg_analysis
    type_manager types value_number_table)
list(TRANSFORM linker_needs APPEND .cpp)
set_target_properties(SPIRV-Tools-opt PROPERTIES SOURCES "${linker_needs}")
target_precompile_headers(SPIRV-Tools-opt PRIVATE ${SOURCES}/spirv-tools/source/opt/ir_context.h)

library(shaderc shaderc libshaderc/src/shaderc.cc libshaderc_util/src/*.cc WITHOUT "_test|spirv_tools_wrapper")
target_sources(shaderc PRIVATE shaderc_without_optimiser.cc)
target_compile_definitions(shaderc PRIVATE ENABLE_HLSL)
target_include_directories(shaderc PRIVATE ${SOURCES}/shaderc/libshaderc/include
                           ${SOURCES}/shaderc/libshaderc_util/include ${SOURCES}/glslang ${PROJECT_BINARY_DIR}/include)
as_one_file(shaderc)

add_custom_target(own_builds ALL)
add_dependencies(own_builds glfw glslang SPIRV HLSL SPIRV-Tools-link)
