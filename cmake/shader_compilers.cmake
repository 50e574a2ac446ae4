# Debian's libshaderc.so does not link alone, and crashes beside glslang's archives. The archives work, in
# one link group.
add_library(shader_compilers INTERFACE)
set(archives)
foreach(name shaderc_combined glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV HLSL
        glslang-default-resource-limits SPIRV-Tools-opt SPIRV-Tools)
    find_library(${name}_LIBRARY ${name})
    if(${name}_LIBRARY)
        list(APPEND archives ${${name}_LIBRARY})
    endif()
endforeach()
target_link_libraries(shader_compilers INTERFACE -Wl,--start-group ${archives} -Wl,--end-group Threads::Threads)

pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)
