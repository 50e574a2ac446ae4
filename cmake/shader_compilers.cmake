# glslang, shaderc and SPIRV-Tools must be of one age, so all come from the folder that has glslang.
find_library(glslang_LIBRARY glslang REQUIRED)
get_filename_component(glslang_folder ${glslang_LIBRARY} DIRECTORY)
find_path(glslang_INCLUDE_DIR glslang/Public/ShaderLang.h REQUIRED)
find_path(spirv_headers_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

# Debian's libshaderc.so does not link alone, and crashes beside glslang's archives. The archives work, in one
# link group.
find_library(shaderc_LIBRARY NAMES shaderc_combined shaderc_shared shaderc
             PATHS ${glslang_folder} NO_DEFAULT_PATH REQUIRED)
set(libraries ${shaderc_LIBRARY} ${glslang_LIBRARY})
# Newer versions of glslang have fewer parts.
foreach(name MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV HLSL
        glslang-default-resource-limits SPIRV-Tools-link SPIRV-Tools-opt SPIRV-Tools)
    find_library(${name}_LIBRARY ${name} PATHS ${glslang_folder} NO_DEFAULT_PATH)
    if(${name}_LIBRARY)
        list(APPEND libraries ${${name}_LIBRARY})
    endif()
endforeach()

add_library(shader_compilers INTERFACE)
target_include_directories(shader_compilers SYSTEM INTERFACE ${glslang_INCLUDE_DIR} ${spirv_headers_INCLUDE_DIR})
target_link_libraries(shader_compilers INTERFACE -Wl,--start-group ${libraries} -Wl,--end-group Threads::Threads)

pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
